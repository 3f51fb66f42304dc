#pragma once

#include <cstdint>

namespace tessarun::image {

/// Encodes linear light, where 1 is white. Clamps, and takes NaN for black.
[[nodiscard]] std::uint8_t srgb_byte(float linear);

}  // namespace tessarun::image
