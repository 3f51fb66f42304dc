#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "common/daylight/sun.hpp"

namespace tessarun::daylight {

inline constexpr std::string_view synthetic_weather_name = "builtin:synthetic";

/// An hour's means. Radiation is in W/m².
struct WeatherHour {
  Moment middle;
  double direct_normal = 0;
  double diffuse_horizontal = 0;
  double dew_point = 0;  ///< In °C.
  bool is_missing = false;
};

struct Weather {
  std::string name;
  Place place;
  std::vector<WeatherHour> hours;  ///< Whole days, in the file's order.

  /// Null if it lacks that hour.
  [[nodiscard]] const WeatherHour* hour_with(const Moment& moment) const;
};

/// An EPW file, or `synthetic_weather_name`. Throws InputError, with the line and the cause.
[[nodiscard]] Weather read_weather(const std::filesystem::path& path);

/// An invented year at 48° north, of clear, hazy and overcast spells. It describes no real place.
[[nodiscard]] Weather synthetic_weather();

}  // namespace tessarun::daylight
