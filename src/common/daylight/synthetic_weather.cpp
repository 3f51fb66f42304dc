#include "common/daylight/weather.hpp"
#include "common/math/random.hpp"

namespace tessarun::daylight {

// Haurwitz's clear sky (1945), thinned by cloud as Kasten and Czeplak (1980) found. The cloud
// wanders from hour to hour.
Weather synthetic_weather() {
  using namespace std::chrono;
  Weather weather{"synthetic weather for no real place", {48, 15, 1}};
  KeyedRandom random(1);
  double wander = 0;
  for (sys_days date = usual_year(false) / January / 1;
       year_month_day(date).year() == usual_year(false); date += days(1)) {
    const year_month_day today = date;
    for (int hour = 0; hour < 24; ++hour) {
      wander = 0.95 * wander + 0.7 * (random.unit() - 0.5);
      const double cloud = std::clamp(0.65 + wander, 0.0, 1.0);
      const Moment middle{today.month() / today.day(), hour + 0.5};
      const double height = std::max(sun_direction(weather.place, middle).z, 1e-3);
      const double global =
          1098 * height * std::exp(-0.057 / height) * (1 - 0.75 * std::pow(cloud, 3.4));
      const double direct_share = 0.85 * std::exp(-0.04 / height) * (1 - cloud * cloud);
      weather.hours.push_back({middle, std::round(global * direct_share / height),
                               std::round(global * (1 - direct_share)), 6});
    }
  }
  return weather;
}

}  // namespace tessarun::daylight
