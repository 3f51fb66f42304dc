#include "common/image/colour_image.hpp"

#include <png.h>

#include <new>
#include <stdexcept>

namespace tessarun::image {
namespace {

void append_to_bytes(png_structp png, png_bytep data, std::size_t size) {
  try {
    static_cast<Bytes*>(png_get_io_ptr(png))->append(reinterpret_cast<const char*>(data), size);
    return;
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch)
    // An exception must not cross libpng, nor its longjmp leave a handler.
  }
  png_error(png, "out of memory");
}

/// libpng's simplified API cannot set the level. The full one reports failure by longjmp, so
/// nothing here may need a destructor.
bool compress(png_structp png, png_infop info, const ColourImage& image, Bytes& bytes) {
  if (setjmp(png_jmpbuf(png)) != 0) return false;  // NOLINT(modernize-avoid-setjmp-longjmp)
  png_set_write_fn(png, &bytes, append_to_bytes, [](png_structp) {});
  png_set_compression_level(png, 1);
  png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
  png_set_IHDR(png, info, image.width, image.height, 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
  png_write_info(png, info);
  for (int y = 0; y < image.height; ++y) {
    png_write_row(png, &image.pixels[std::size_t{3} * image.width * y]);
  }
  png_write_end(png, nullptr);
  return true;
}

}  // namespace

Bytes encode_png(const ColourImage& image) {
  Bytes bytes;
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  const bool succeeded = info != nullptr && compress(png, info, image, bytes);
  png_destroy_write_struct(&png, &info);
  if (!succeeded) throw std::runtime_error("libpng failed to encode a picture");
  return bytes;
}

ColourImage decode_colour_png(const Bytes& bytes) {
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  if (png_image_begin_read_from_memory(&png, bytes.data(), bytes.size()) != 0) {
    png.format = PNG_FORMAT_RGB;
    ColourImage image{static_cast<int>(png.width), static_cast<int>(png.height),
                      std::vector<std::uint8_t>(std::size_t{3} * png.width * png.height)};
    if (png_image_finish_read(&png, nullptr, image.pixels.data(), 0, nullptr) != 0) return image;
  }
  throw std::runtime_error(std::string("libpng failed: ") + png.message);
}

}  // namespace tessarun::image
