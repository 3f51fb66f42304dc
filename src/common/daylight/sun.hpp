#pragma once

#include <chrono>
#include <numbers>

#include "common/scene/compass.hpp"

namespace tessarun::daylight {

using scene::degree;
using scene::Vector;
using std::numbers::pi;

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
