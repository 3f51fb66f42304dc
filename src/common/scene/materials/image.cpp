#include "common/scene/materials/image.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "common/scene/materials/codec.hpp"
#include "common/text/errors.hpp"

namespace tessarun::scene {
namespace {

Vector linear_of(const std::uint8_t* pixel) {
  const auto& linear = linear_of_srgb();
  return {linear[pixel[0]], linear[pixel[1]], linear[pixel[2]]};
}

constexpr std::int64_t most_pixels = std::int64_t{16384} * 16384;
// No format packs tighter than a PNG of one bit a pixel, which deflate shrinks 1032-fold at best.
constexpr std::int64_t most_pixels_per_byte = 10'000;

}  // namespace

const std::array<double, 256>& linear_of_srgb() {
  static const auto table = [] {
    std::array<double, 256> levels{};
    for (std::size_t level = 0; level < levels.size(); ++level) {
      const double value = static_cast<double>(level) / 255;
      levels[level] = value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
    }
    return levels;
  }();
  return table;
}

bool Image::can_decode(std::string_view file) {
  const std::optional<std::int64_t> pixels = codec::stated_pixels(file);
  return pixels && *pixels <= most_pixels;
}

Image::Image(std::string_view file, const std::string& name) {
  if (codec::stated_pixels(file).value_or(0) <= most_pixels_per_byte * std::ssize(file))
    pixels_ = codec::decode(file, width_, height_);
  if (!pixels_ || size() == 0)
    throw InputError(name, "this texture is damaged or cut short; restore it, or save it again");
  for (std::size_t pixel = 0; pixel < size() && !has_alpha_; ++pixel)
    has_alpha_ = pixels_.get()[4 * pixel + 3] < 255;
}

Rgba Image::colour_at(std::size_t pixel) const {
  const std::uint8_t* bytes = pixels_.get() + 4 * pixel;
  return {linear_of(bytes).as<float>(), static_cast<float>(bytes[3]) / 255};
}

double Image::mean_share(int channel) const {
  std::uint64_t total = 0;
  for (std::size_t pixel = 0; pixel < size(); ++pixel) total += pixels_.get()[4 * pixel + channel];
  return static_cast<double>(total) / 255 / static_cast<double>(size());
}

Rgba Image::mean() const {
  Vector total;
  double total_weight = 0;
  double total_alpha = 0;
  for (std::size_t index = 0; index < size(); ++index) {
    const std::uint8_t* pixel = pixels_.get() + 4 * index;
    // An image whose alpha is unused, and 0 throughout, still has a colour.
    const double weight = pixel[3] + 1e-6;
    total += linear_of(pixel) * weight;
    total_weight += weight;
    total_alpha += pixel[3];
  }
  return {(total / total_weight).as<float>(),
          static_cast<float>(total_alpha / 255 / static_cast<double>(size()))};
}

}  // namespace tessarun::scene
