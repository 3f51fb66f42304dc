#include "common/daylight/sky.hpp"

#include <array>

#include "common/daylight/sun.hpp"

namespace tessarun::daylight {

SkyShape SkyShape::normalised(double sun_height) const {
  constexpr int steps = 256;
  const double sun_across = std::sqrt(std::max(0.0, 1 - sun_height * sun_height));
  double light = 0;
  double weights = 0;
  for (int ring = 0; ring < steps; ++ring) {
    const double zenith_angle = (ring + 0.5) * pi / 2 / steps;
    const double height = std::cos(zenith_angle);
    const double across = std::sin(zenith_angle);
    for (int step = 0; step < steps; ++step) {
      const double towards_sun =
          height * sun_height + across * sun_across * std::cos((step + 0.5) * pi / steps);
      light += height * across * at(static_cast<float>(height), static_cast<float>(towards_sun));
      weights += height * across;
    }
  }
  if (!std::isnormal(light)) return {};
  SkyShape scaled = *this;
  scaled.scale *= static_cast<float>(weights / light);
  return scaled;
}

SkyShape general_sky(int type) {
  constexpr std::array<std::array<float, 2>, 6> gradations{
      {{4, -0.7F}, {1.1F, -0.8F}, {0, -1}, {-1, -0.55F}, {-1, -0.32F}, {-1, -0.15F}}};
  constexpr std::array<std::array<float, 3>, 6> indicatrices{{{0, -1, 0},
                                                              {2, -1.5F, 0.15F},
                                                              {5, -2.5F, 0.3F},
                                                              {10, -3, 0.45F},
                                                              {16, -3, 0.3F},
                                                              {24, -2.8F, 0.15F}}};
  constexpr std::array<int, general_skies> groups{11, 12, 21, 22, 31, 32, 33, 34,
                                                  42, 43, 44, 54, 55, 65, 66};
  const auto [a, b] = gradations[groups.at(type - 1) / 10 - 1];
  const auto [c, d, e] = indicatrices[groups.at(type - 1) % 10 - 1];
  return {a, b, c, d, e, -c * std::exp(d * static_cast<float>(pi / 2))};
}

}  // namespace tessarun::daylight
