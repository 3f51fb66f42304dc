#pragma once

#include "common/daylight/weather.hpp"
#include "common/radiosity/model.hpp"
#include "master/app/driver.hpp"
#include "master/resume/identity.hpp"

namespace tessarun::master {

/// The flags that turn the model on its site, and give it weather.
struct SiteOptions {
  static constexpr double usual_ground = 0.2;

  std::filesystem::path weather;
  double north_degrees = 0;
  daylight::SunFormula sun_formula = daylight::SunFormula::almanac;
  double ground = -1;  ///< Negative unless it was given.

  [[nodiscard]] Options declare(std::string weather_help);
  /// Throws InputError.
  void add_to(Identity& identity) const;
};

/// The flags that make the daylight of one moment.
class SkyOptions {
 public:
  [[nodiscard]] Options declare();

  /// Sets the sky, the sun and the ground. Throws InputError.
  void apply(radiosity::LightingOptions& lighting, Log& log);
  /// For what the sky's lux and the sun leave open.
  void add_to(Identity& identity) const;

  [[nodiscard]] bool is_overcast() const { return model_ == "overcast" || model_ == "cie-1"; }
  [[nodiscard]] double north_degrees() const { return site_.north_degrees; }
  /// For people, after apply(). Empty if there is no daylight.
  [[nodiscard]] const std::string& description() const { return description_; }

 private:
  void take_sun(const std::string& text);
  void apply_weather(radiosity::LightingOptions& lighting);
  void describe(scene::Rgb sky_lux, scene::Rgb sun_lux);
  void apply_model(radiosity::LightingOptions& lighting, Log& log);

  SiteOptions site_;
  std::optional<scene::Rgb> sky_lux_;
  std::string model_;
  std::optional<scene::Vector> sun_direction_;
  std::optional<scene::Rgb> sun_lux_;
  std::optional<daylight::Moment> time_;
  std::optional<daylight::Place> place_;
  std::string description_;
};

}  // namespace tessarun::master
