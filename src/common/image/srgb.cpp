#include "common/image/srgb.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <utility>

namespace tessarun::image {
namespace {

long level_of(int step) {
  const double linear = (step + 0.5) / srgb_steps;
  return std::lround(
      255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055));
}

/// It searches for the end of each level, since a power for every step would take a millisecond.
std::array<std::uint8_t, srgb_steps + 1> tabulate() {
  std::array<std::uint8_t, srgb_steps + 1> bytes{};
  const auto all = std::span(bytes);
  auto begin = all.begin();
  for (int level = 0; level < 256; ++level) {
    const auto end = std::partition_point(begin, all.end(), [&](const std::uint8_t& byte) {
      return level_of(static_cast<int>(&byte - all.data())) <= level;
    });
    std::fill(std::exchange(begin, end), end, level);
  }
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
