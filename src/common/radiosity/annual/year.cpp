#include "common/radiosity/annual/year.hpp"

namespace tessarun::radiosity {

void add_weather(Year& year, const daylight::Weather& weather, Occupancy occupancy,
                 daylight::SunFormula formula, double ground_reflectance) {
  const SkyPatches patches;
  for (std::uint32_t index = 0; index < weather.hours.size(); ++index) {
    const daylight::WeatherHour& hour = weather.hours[index];
    const bool is_after_start = hour.middle.hours > occupancy.first_hour;
    const bool is_before_end = hour.middle.hours < occupancy.end_hour;
    const bool is_occupied = occupancy.first_hour < occupancy.end_hour
                                 ? is_after_start && is_before_end
                                 : is_after_start || is_before_end;
    if (hour.is_missing || (!is_occupied && hour.direct_normal + hour.diffuse_horizontal == 0))
      continue;
    const daylight::Daylight light =
        perez_daylight(hour, sun_direction(weather.place, hour.middle, formula));
    year.hours.push_back({index, is_occupied ? 1U : 0U,
                          year.compass.in_scene(light.sun).as<float>(),
                          static_cast<float>(light.sun_lux), patches.shares_of_sun(light.sun)});
    patches.append_exitances(light, ground_reflectance, year.exitances);
  }
}

}  // namespace tessarun::radiosity
