#pragma once

#include <cstdint>
#include <vector>

#include "common/image/png.hpp"

namespace tessarun::image {

struct ColourImage {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> pixels;  ///< Row by row; red, green and blue, in sRGB.
};

[[nodiscard]] inline Bytes encode_png(const ColourImage& image) {
  return encode_png({.width = image.width, .height = image.height}, image.pixels);
}

[[nodiscard]] inline ColourImage decode_colour_png(const Bytes& bytes) {
  PngShape shape;
  std::vector<std::uint8_t> pixels = decode_png(bytes, shape);
  return {.width = shape.width, .height = shape.height, .pixels = std::move(pixels)};
}

}  // namespace tessarun::image
