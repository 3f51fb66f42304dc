#include "common/image/grey_image.hpp"

#include <png.h>

#include <algorithm>
#include <stdexcept>

#include "common/image/gif_stream.hpp"
#include "common/io/files.hpp"

namespace tessarun::image {
namespace {

void check_png(int status, const png_image& png) {
  if (status == 0) throw std::runtime_error(std::string("libpng failed: ") + png.message);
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
  Palette greys{};
  for (int level = 0; level < 256; ++level) greys[level].fill(static_cast<std::uint8_t>(level));
  OutputFile file(path);
  for (const Bytes& frame : png_frames) {
    GreyImage image = decode_png(frame);
    if (&frame == &png_frames.front()) file.write(gif_head(image.width, image.height));
    file.write(gif_frame(image.width, image.pixels, greys, centiseconds_per_frame));
  }
  file.write(gif_tail);
  file.commit();
}

}  // namespace tessarun::image
