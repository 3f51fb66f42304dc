#include "common/image/grey_image.hpp"

#include <gif_lib.h>
#include <png.h>

#include <algorithm>
#include <array>
#include <memory>
#include <stdexcept>

#include "common/base/files.hpp"

namespace tessarun::image {
namespace {

void check_png(int status, const png_image& png) {
  if (status == 0) throw std::runtime_error(std::string("libpng failed: ") + png.message);
}

void check_gif(bool succeeded) {
  if (!succeeded) throw std::runtime_error("giflib failed to encode an animation");
}

struct CloseGif {
  void operator()(GifFileType* gif) const { EGifCloseFile(gif, nullptr); }
};

int append_to_user_data(GifFileType* gif, const GifByteType* bytes, int count) {
  static_cast<Bytes*>(gif->UserData)->append(reinterpret_cast<const char*>(bytes), count);
  return count;
}

void put_gif_head(GifFileType* gif, const GreyImage& image) {
  std::array<GifColorType, 256> greys{};
  for (int level = 0; level < 256; ++level) {
    greys[level].Red = greys[level].Green = greys[level].Blue = static_cast<GifByteType>(level);
  }
  const ColorMapObject palette{256, 8, false, greys.data()};
  constexpr std::array<GifByteType, 3> loop_for_ever{1, 0, 0};
  EGifSetGifVersion(gif, true);
  check_gif(EGifPutScreenDesc(gif, image.width, image.height, 8, 0, &palette) == GIF_OK &&
            EGifPutExtensionLeader(gif, APPLICATION_EXT_FUNC_CODE) == GIF_OK &&
            EGifPutExtensionBlock(gif, 11, "NETSCAPE2.0") == GIF_OK &&
            EGifPutExtensionBlock(gif, 3, loop_for_ever.data()) == GIF_OK &&
            EGifPutExtensionTrailer(gif) == GIF_OK);
}

void put_gif_frame(GifFileType* gif, GreyImage& image, int centiseconds) {
  const GraphicsControlBlock control{DISPOSE_DO_NOT, false, centiseconds, NO_TRANSPARENT_COLOR};
  std::array<GifByteType, 4> block{};
  EGifGCBToExtension(&control, block.data());
  check_gif(EGifPutExtension(gif, GRAPHICS_EXT_FUNC_CODE, 4, block.data()) == GIF_OK &&
            EGifPutImageDesc(gif, 0, 0, image.width, image.height, false, nullptr) == GIF_OK &&
            EGifPutLine(gif, image.pixels.data(), image.width * image.height) == GIF_OK);
}

}  // namespace

GreyImage GreyImage::scaled_to(int new_width, int new_height) const {
  GreyImage scaled{new_width, new_height, {}};
  for (int y = 0; y < new_height; ++y) {
    for (int x = 0; x < new_width; ++x) {
      scaled.pixels.push_back(pixels[y * height / new_height * width + x * width / new_width]);
    }
  }
  return scaled;
}

GreyImage GreyImage::zoomed_within(int side) const {
  const int zoom = side / std::max(width, height);
  return scaled_to(zoom * width, zoom * height);
}

Bytes encode_png(const GreyImage& image) {
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  png.width = image.width;
  png.height = image.height;
  png.format = PNG_FORMAT_GRAY;
  png.flags = PNG_IMAGE_FLAG_FAST;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
  Bytes bytes(size, '\0');
  check_png(
      png_image_write_to_memory(&png, bytes.data(), &size, 0, image.pixels.data(), 0, nullptr),
      png);
  return bytes.substr(0, size);
}

GreyImage decode_png(const Bytes& bytes) {
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  check_png(png_image_begin_read_from_memory(&png, bytes.data(), bytes.size()), png);
  png.format = PNG_FORMAT_GRAY;
  GreyImage image{static_cast<int>(png.width), static_cast<int>(png.height),
                  std::vector<std::uint8_t>(PNG_IMAGE_SIZE(png))};
  check_png(png_image_finish_read(&png, nullptr, image.pixels.data(), 0, nullptr), png);
  return image;
}

void write_gif(const std::filesystem::path& path, const std::vector<Bytes>& png_frames,
               int centiseconds_per_frame) {
  OutputFile file(path);
  Bytes encoded;
  std::unique_ptr<GifFileType, CloseGif> gif(EGifOpen(&encoded, append_to_user_data, nullptr));
  check_gif(gif != nullptr);
  for (const Bytes& frame : png_frames) {
    GreyImage image = decode_png(frame);
    if (&frame == &png_frames.front()) put_gif_head(gif.get(), image);
    put_gif_frame(gif.get(), image, centiseconds_per_frame);
    file.write(encoded);
    encoded.clear();
  }
  gif.reset();
  file.write(encoded);
  file.commit();
}

}  // namespace tessarun::image
