#pragma once

#include <cstdint>
#include <vector>

#include "common/io/bytes.hpp"

namespace tessarun::image {

struct ColourImage {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> pixels;  ///< Row by row; red, green and blue, in sRGB.
};

/// Compresses for speed rather than size.
[[nodiscard]] Bytes encode_png(const ColourImage& image);
[[nodiscard]] ColourImage decode_colour_png(const Bytes& bytes);

}  // namespace tessarun::image
