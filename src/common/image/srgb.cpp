#include "common/image/srgb.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace tessarun::image {
namespace {

std::array<std::uint8_t, srgb_steps + 1> tabulate() {
  std::array<std::uint8_t, srgb_steps + 1> bytes{};
  for (int step = 0; step < srgb_steps; ++step) {
    const double linear = (step + 0.5) / srgb_steps;
    const double encoded =
        linear <= 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
    bytes[step] = static_cast<std::uint8_t>(std::lround(255 * encoded));
  }
  bytes[srgb_steps] = 255;
  return bytes;
}

}  // namespace

const std::uint8_t* srgb_table() {
  static const auto bytes = tabulate();
  return bytes.data();
}

std::uint8_t srgb_byte(float linear) {
  return linear > 0 ? srgb_table()[static_cast<int>(std::min(linear, 1.0F) * srgb_steps)] : 0;
}

}  // namespace tessarun::image
