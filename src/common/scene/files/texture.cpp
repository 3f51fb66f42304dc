#include "common/scene/files/texture.hpp"

#ifdef TESSARUN_HAS_STB

#include <stb_image.h>

#include <array>
#include <limits>
#include <memory>

namespace tessarun::scene {
namespace {

constexpr std::int64_t most_pixels = std::int64_t{16384} * 16384;

std::array<double, 256> linear_of_srgb() {
  std::array<double, 256> table{};
  for (std::size_t level = 0; level < table.size(); ++level) {
    const double value = static_cast<double>(level) / 255;
    table[level] = value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
  }
  return table;
}

}  // namespace

std::optional<MeanColour> mean_colour_of(std::string_view image_file) {
  if (image_file.empty() || image_file.size() > std::numeric_limits<int>::max()) return {};
  const auto* const bytes = reinterpret_cast<const stbi_uc*>(image_file.data());
  const auto size = static_cast<int>(image_file.size());
  int width = 0;
  int height = 0;
  int channels = 0;
  if (stbi_info_from_memory(bytes, size, &width, &height, &channels) == 0 ||
      std::abs(std::int64_t{width} * height) > most_pixels)
    return {};
  const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
      stbi_load_from_memory(bytes, size, &width, &height, nullptr, STBI_rgb_alpha),
      stbi_image_free);
  const std::size_t count = static_cast<std::size_t>(width) * height;
  if (!pixels || count == 0) return {};

  const auto linear = linear_of_srgb();
  Vector total;
  double total_weight = 0;
  double total_alpha = 0;
  for (std::size_t index = 0; index < count; ++index) {
    const stbi_uc* pixel = pixels.get() + STBI_rgb_alpha * index;
    // An image whose alpha is unused, and 0 throughout, still has a colour.
    const double weight = pixel[3] + 1e-6;
    total += Vector{linear[pixel[0]], linear[pixel[1]], linear[pixel[2]]} * weight;
    total_weight += weight;
    total_alpha += pixel[3];
  }
  return MeanColour{(total / total_weight).as<float>(),
                    static_cast<float>(total_alpha / 255 / static_cast<double>(count))};
}

}  // namespace tessarun::scene

#else

namespace tessarun::scene {

std::optional<MeanColour> mean_colour_of(std::string_view /*image_file*/) { return {}; }

}  // namespace tessarun::scene

#endif
