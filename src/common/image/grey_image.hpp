#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "common/io/bytes.hpp"

namespace tessarun::image {

struct GreyImage {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> pixels;  ///< Row by row.

  /// Each new pixel copies the nearest old one.
  [[nodiscard]] GreyImage scaled_to(int new_width, int new_height) const;
  /// Scaled by the largest whole factor that keeps both sides within `side`.
  [[nodiscard]] GreyImage zoomed_within(int side) const;
};

[[nodiscard]] Bytes encode_png(const GreyImage& image);
[[nodiscard]] GreyImage decode_png(const Bytes& bytes);

/// Writes an animation that loops, from PNGs of one size. Throws std::system_error.
void write_gif(const std::filesystem::path& path, const std::vector<Bytes>& png_frames,
               int centiseconds_per_frame);

}  // namespace tessarun::image
