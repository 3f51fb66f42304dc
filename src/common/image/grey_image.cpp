#include "common/image/grey_image.hpp"

#include <algorithm>

#include "common/image/gif_stream.hpp"
#include "common/image/png.hpp"
#include "common/io/files.hpp"

namespace tessarun::image {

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
  return encode_png({.width = image.width, .height = image.height, .channels = 1}, image.pixels);
}

GreyImage decode_png(const Bytes& bytes) {
  PngShape shape{.channels = 1};
  std::vector<std::uint8_t> pixels = decode_png(bytes, shape);
  return {.width = shape.width, .height = shape.height, .pixels = std::move(pixels)};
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
