#pragma once

// A frame is encoded in strips of rows, each by itself and on any rank, and the codes are then
// joined. The strips depend on the frame's size alone, so the bytes do not depend on the ranks.

#include <cstdint>
#include <span>
#include <string_view>

#include "common/io/bytes.hpp"

namespace tessarun::image {

enum class Format : std::uint8_t { none, png, exr, gif, y4m };

/// Frames a second. Viewers slow down a GIF that asks for more.
inline constexpr double fastest_gif_rate = 50;

struct OutputSpec {
  Format format = Format::none;
  int width = 0;
  int height = 0;
  double frames_per_second = 30;

  /// Of a pixel to encode: three half floats of linear light for EXR, or else three sRGB bytes.
  [[nodiscard]] std::size_t pixel_bytes() const { return format == Format::exr ? 6 : 3; }
  [[nodiscard]] int strip_rows() const;
  [[nodiscard]] int strips() const { return (height + strip_rows() - 1) / strip_rows(); }
};

[[nodiscard]] Bytes encode_strip(const OutputSpec& spec, std::string_view pixels);

/// A whole PNG or EXR file, or one frame of a GIF or y4m stream.
[[nodiscard]] Bytes join_strips(const OutputSpec& spec, std::span<const Bytes> strips,
                                int frame = 0);

/// What comes before the first frame of a GIF or y4m stream, and after the last.
[[nodiscard]] Bytes stream_head(const OutputSpec& spec);
[[nodiscard]] Bytes stream_tail(const OutputSpec& spec);

/// Linear light, as the pixels to encode for EXR.
[[nodiscard]] Bytes halves_of(std::span<const float> values);

}  // namespace tessarun::image
