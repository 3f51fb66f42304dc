#pragma once

#include <chrono>
#include <numbers>

#include "common/scene/vector.hpp"

namespace tessarun::daylight {

using scene::Vector;

inline constexpr double pi = std::numbers::pi;
inline constexpr double degree = pi / 180;

/// The site's directions in a scene's coordinates.
struct Compass {
  Vector east;
  Vector north;
  Vector up;

  /// North is -z with y up, +y with z up and +z with x up, and is then turned anticlockwise as seen
  /// from above.
  [[nodiscard]] static Compass of(Vector up, double north_degrees = 0);

  /// From its parts to the east, to the north and upwards.
  [[nodiscard]] Vector in_scene(Vector parts) const {
    return east * parts.x + north * parts.y + up * parts.z;
  }
  [[nodiscard]] Vector on_site(Vector direction) const {
    return {dot(direction, east), dot(direction, north), dot(direction, up)};
  }
};

struct Place {
  double latitude = 0;   ///< Degrees to the north.
  double longitude = 0;  ///< Degrees to the east.
  double zone = 0;       ///< The hours by which its standard time is ahead of UTC.
};

/// In local standard time.
struct Moment {
  std::chrono::month_day day;
  double hours = 0;
};

/// Dates are those of one recent year of each length, since the sun's path hardly differs in
/// others.
[[nodiscard]] constexpr std::chrono::year usual_year(bool is_leap) {
  return std::chrono::year(is_leap ? 2024 : 2022);
}

/// Radiance's is up to 1.5 degrees off, and is for comparing with programs that are built on it.
enum class SunFormula : std::uint8_t { almanac, radiance };

/// A unit vector to the east, to the north and upwards, without refraction.
[[nodiscard]] Vector sun_direction(const Place& place, const Moment& moment,
                                   SunFormula formula = SunFormula::almanac);

/// The length of the sun's path through the air, against that from the zenith.
[[nodiscard]] double air_mass(double zenith_angle);

/// On a surface that faces it, under a clear sky. 0 below the horizon.
[[nodiscard]] double clear_sun_lux(Vector direction);

}  // namespace tessarun::daylight
