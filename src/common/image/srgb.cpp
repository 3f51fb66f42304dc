#include "common/image/srgb.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace tessarun::image {
namespace {

/// Even near black, where the curve is steepest, a step is a twentieth of a level.
constexpr int steps = 1 << 16;

std::array<std::uint8_t, steps + 1> tabulate() {
  std::array<std::uint8_t, steps + 1> bytes{};
  for (int step = 0; step < steps; ++step) {
    const double linear = (step + 0.5) / steps;
    const double encoded =
        linear <= 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
    bytes[step] = static_cast<std::uint8_t>(std::lround(255 * encoded));
  }
  bytes[steps] = 255;
  return bytes;
}

}  // namespace

std::uint8_t srgb_byte(float linear) {
  static const auto bytes = tabulate();
  return linear > 0 ? bytes[static_cast<int>(std::min(linear, 1.0F) * steps)] : 0;
}

}  // namespace tessarun::image
