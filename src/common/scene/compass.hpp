#pragma once

#include <numbers>

#include "common/scene/vector.hpp"

namespace tessarun::scene {

inline constexpr double degree = std::numbers::pi / 180;

/// The site's directions in a scene's coordinates.
struct Compass {
  Vector east;
  Vector north;
  Vector up;

  /// North is -z with y up, +y with z up and +z with x up, and is then turned anticlockwise as seen
  /// from above.
  [[nodiscard]] static Compass of(Vector up, double north_degrees = 0) {
    const Vector unturned = up.x != 0 ? Vector{0, 1, 0} : Vector{1, 0, 0};
    const Vector north = cross(up, unturned) * std::cos(north_degrees * degree) -
                         unturned * std::sin(north_degrees * degree);
    return {cross(north, up), north, up};
  }

  /// From its parts to the east, to the north and upwards.
  [[nodiscard]] Vector in_scene(Vector parts) const {
    return east * parts.x + north * parts.y + up * parts.z;
  }
  [[nodiscard]] Vector on_site(Vector direction) const {
    return {dot(direction, east), dot(direction, north), dot(direction, up)};
  }
};

}  // namespace tessarun::scene
