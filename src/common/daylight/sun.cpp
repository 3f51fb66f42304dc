#include "common/daylight/sun.hpp"

namespace tessarun::daylight {
namespace {

struct SunAngles {
  double declination;
  double hour_angle;
};

// The Astronomical Almanac's short formulas, as in Michalsky (1988). They are good to 0.01 degrees.
SunAngles by_almanac(const Place& place, const Moment& moment) {
  using namespace std::chrono;
  const sys_days date = usual_year(moment.day == February / 29) / moment.day;
  const double days = static_cast<double>((date - sys_days(2000y / January / 1)).count()) +
                      (moment.hours - place.zone - 12) / 24;
  const double anomaly = (357.528 + 0.9856003 * days) * degree;
  const double along_ecliptic =
      (280.460 + 0.9856474 * days + 1.915 * std::sin(anomaly) + 0.020 * std::sin(2 * anomaly)) *
      degree;
  const double obliquity = (23.439 - 4e-7 * days) * degree;
  const double declination = std::asin(std::sin(obliquity) * std::sin(along_ecliptic));
  const double right_ascension =
      std::atan2(std::cos(obliquity) * std::sin(along_ecliptic), std::cos(along_ecliptic));
  return {declination,
          (280.46062 + 360.98564737 * days + place.longitude) * degree - right_ascension};
}

// Those of the IES Lighting Handbook, which take the orbit for a circle.
SunAngles as_in_radiance(const Place& place, const Moment& moment) {
  using namespace std::chrono;
  const year usual = usual_year(moment.day == February / 29);
  const auto day = static_cast<double>(
      (sys_days(usual / moment.day) - sys_days(usual / January / 1)).count() + 1);
  const double correction =
      0.170 * std::sin(4 * pi * (day - 80) / 373) - 0.129 * std::sin(2 * pi * (day - 8) / 355);
  return {0.4093 * std::sin(2 * pi * (day - 81) / 365),
          (15 * (moment.hours + correction - place.zone - 12) + place.longitude) * degree};
}

}  // namespace

Vector sun_direction(const Place& place, const Moment& moment, SunFormula formula) {
  const auto [declination, hour_angle] =
      formula == SunFormula::almanac ? by_almanac(place, moment) : as_in_radiance(place, moment);
  const double latitude = place.latitude * degree;
  const double to_meridian = std::cos(declination) * std::cos(hour_angle);
  return {-std::cos(declination) * std::sin(hour_angle),
          std::cos(latitude) * std::sin(declination) - std::sin(latitude) * to_meridian,
          std::sin(latitude) * std::sin(declination) + std::cos(latitude) * to_meridian};
}

// Kasten (1966).
double air_mass(double zenith_angle) {
  return 1 / (std::cos(zenith_angle) + 0.15 * std::pow(93.885 - zenith_angle / degree, -1.253));
}

// Clear's extinction coefficient, as in Darula and Kittler (2002), for the turbidity of CIE sky 12.
double clear_sun_lux(Vector direction) {
  constexpr double above_the_air = 133'800;
  constexpr double turbidity = 2.5;
  if (direction.z <= 0) return 0;
  const double mass = air_mass(std::acos(std::min(direction.z, 1.0)));
  return above_the_air * std::exp(-turbidity * mass / (9.9 + 0.043 * mass));
}

}  // namespace tessarun::daylight
