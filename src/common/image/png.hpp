// PNG files of 8-bit sRGB pixels, grey with one channel, coloured with three, and with alpha
// as a fourth. They are compressed
// for speed rather than size.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "common/io/bytes.hpp"

namespace tessarun::image {

struct PngShape {
  int width = 0;
  int height = 0;
  int channels = 3;
};

/// Whole rows, which may be compressed apart from the others.
[[nodiscard]] Bytes encode_png_strip(const PngShape& shape, std::string_view pixels);

/// All but the last have `strip_rows` rows.
[[nodiscard]] Bytes join_png_strips(const PngShape& shape, int strip_rows,
                                    std::span<const Bytes> strips);

[[nodiscard]] Bytes encode_png(const PngShape& shape, std::span<const std::uint8_t> pixels);

/// Converts to the one or three channels of `shape`, and sets its size. Throws std::runtime_error.
[[nodiscard]] std::vector<std::uint8_t> decode_png(const Bytes& bytes, PngShape& shape);

struct ColourImage {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> pixels;  ///< Row by row; red, green and blue, in sRGB.
};

[[nodiscard]] inline Bytes encode_png(const ColourImage& image) {
  return encode_png({.width = image.width, .height = image.height}, image.pixels);
}

}  // namespace tessarun::image
