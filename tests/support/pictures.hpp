#pragma once

#include "common/image/png.hpp"

namespace tessarun::image {

[[nodiscard]] inline ColourImage decode_colour_png(const Bytes& bytes) {
  PngShape shape;
  std::vector<std::uint8_t> pixels = decode_png(bytes, shape);
  return {.width = shape.width, .height = shape.height, .pixels = std::move(pixels)};
}

}  // namespace tessarun::image
