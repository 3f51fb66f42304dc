#pragma once

#include <cstdint>

namespace tessarun::image {

/// Encodes linear light, where 1 is white. Clamps, and takes NaN for black.
[[nodiscard]] std::uint8_t srgb_byte(float linear);

/// Even near black, where the curve is steepest, a step is a twentieth of a level.
inline constexpr int srgb_steps = 1 << 16;

/// For vector code: srgb_byte() of light from 0 to 1, by the whole part of light * srgb_steps.
[[nodiscard]] const std::uint8_t* srgb_table();

}  // namespace tessarun::image
