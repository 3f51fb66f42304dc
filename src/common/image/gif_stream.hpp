#pragma once

// A GIF that loops is a head, frames that each have their own palette, and a tail.

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "common/io/bytes.hpp"

namespace tessarun::image {

using Palette = std::array<std::array<std::uint8_t, 3>, 256>;

[[nodiscard]] Bytes gif_head(int width, int height);

/// `indices` go row by row.
[[nodiscard]] Bytes gif_frame(int width, std::span<std::uint8_t> indices, const Palette& palette,
                              int centiseconds);

inline constexpr std::string_view gif_tail = ";";

}  // namespace tessarun::image
