#include "common/radiosity/annual/sky_patches.hpp"

namespace tessarun::radiosity {

using daylight::pi;

SkyPatches::SkyPatches() {
  constexpr double step = pi / 2 / rings;
  for (int ring = 0; ring < rings; ++ring) {
    const double altitude = (ring + 0.5) * step;
    const auto count = static_cast<std::uint32_t>(std::lround(4 * rings * std::cos(altitude)));
    firsts_[ring + 1] = firsts_[ring] + count;
    for (std::uint32_t index = 0; index < count; ++index) {
      const double around = 2 * pi * (index + 0.5) / count - pi;
      centres_.push_back(scene::Vector{std::cos(altitude) * std::cos(around),
                                       std::cos(altitude) * std::sin(around), std::sin(altitude)}
                             .as<float>());
      solid_angles_.push_back(2 * pi * (std::sin((ring + 1) * step) - std::sin(ring * step)) /
                              count);
    }
  }
}

std::size_t SkyPatches::patch_of(scene::Vector32 direction) const {
  if (direction.z <= 0) return ground();
  const int ring = std::min(
      static_cast<int>(std::asin(std::min(direction.z, 1.0F)) * (2 * rings / pi)), rings - 1);
  const std::uint32_t count = firsts_[ring + 1] - firsts_[ring];
  const double turn = std::max(0.0, std::atan2(direction.y, direction.x) / (2 * pi) + 0.5);
  return firsts_[ring] + std::min(static_cast<std::uint32_t>(turn * count), count - 1);
}

void SkyPatches::append_exitances(const daylight::Daylight& light, double ground_reflectance,
                                  std::vector<float>& exitances) const {
  const std::size_t first = exitances.size();
  double level = 0;
  for (std::size_t patch = 0; patch < centres_.size(); ++patch) {
    const scene::Vector32 centre = centres_[patch];
    exitances.push_back(light.shape.at(centre.z, dot(centre, light.sun.as<float>())));
    level += exitances.back() * centre.z * solid_angles_[patch] / pi;
  }
  for (float& exitance : std::span(exitances).subspan(first))
    exitance = static_cast<float>(light.sky_lux * (std::isnormal(level) ? exitance / level : 1));
  exitances.push_back(
      static_cast<float>(ground_reflectance * (light.sky_lux + light.sun_lux * light.sun.z)));
}

std::array<SkyPatches::SunShare, 4> SkyPatches::shares_of_sun(scene::Vector sun) const {
  const double height =
      std::clamp(std::asin(std::min(sun.z, 1.0)) * (2 * rings / pi) - 0.5, 0.0, rings - 1.0);
  const int lower = std::min(static_cast<int>(height), rings - 2);
  const double turn = std::atan2(sun.y, sun.x) / (2 * pi) + 1.5;
  std::array<SunShare, 4> shares;
  for (int corner = 0; corner < 4; ++corner) {
    const int ring = lower + corner / 2;
    const std::uint32_t count = firsts_[ring + 1] - firsts_[ring];
    const double along = turn * count - 0.5;
    const std::uint32_t index = static_cast<std::uint32_t>(along) + corner % 2;
    const std::uint32_t patch = firsts_[ring] + index % count;
    const double weight = (1 - std::abs(height - ring)) * (1 - std::abs(along - index));
    shares[corner] = {patch, static_cast<float>(weight * pi / solid_angles_[patch])};
  }
  return shares;
}

}  // namespace tessarun::radiosity
