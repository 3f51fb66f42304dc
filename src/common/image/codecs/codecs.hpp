#pragma once

// The sides of strips.hpp for each format.

#include "common/image/strips.hpp"

namespace tessarun::image {

/// OpenEXR's ZIP compression takes this many rows at a time.
inline constexpr int exr_chunk_rows = 16;

[[nodiscard]] Bytes encode_exr_chunk(int width, std::string_view pixels);
[[nodiscard]] Bytes join_exr_chunks(const OutputSpec& spec, std::span<const Bytes> chunks);

[[nodiscard]] Bytes encode_gif_frame(const OutputSpec& spec, std::string_view pixels);
[[nodiscard]] Bytes timed_gif_frame(const OutputSpec& spec, Bytes code, int frame);

/// The strip's rows of the three planes, one plane after another.
[[nodiscard]] Bytes encode_y4m_strip(int width, std::string_view pixels);
[[nodiscard]] Bytes join_y4m_strips(const OutputSpec& spec, std::span<const Bytes> strips);

}  // namespace tessarun::image
