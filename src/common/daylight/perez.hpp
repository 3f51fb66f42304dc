#pragma once

#include "common/daylight/sky.hpp"
#include "common/daylight/weather.hpp"

namespace tessarun::daylight {

struct Daylight {
  Vector sun;          ///< To the east, to the north and upwards. Never below the horizon.
  double sun_lux = 0;  ///< On a surface that faces it.
  double sky_lux = 0;  ///< On level ground.
  SkyShape shape{};    ///< Not normalised.
};

/// The luminous efficacy of Perez and others (1990), and their all-weather sky (1993), with the sun
/// in that direction.
[[nodiscard]] Daylight perez_daylight(const WeatherHour& hour, Vector sun);

}  // namespace tessarun::daylight
