#include "master/radiosity/sky_options.hpp"

#include <fmt/ranges.h>

#include <regex>

#include "common/daylight/perez.hpp"
#include "common/text/errors.hpp"
#include "common/text/text.hpp"
#include "master/cli/scene_options.hpp"

namespace tessarun::master {
namespace {

using scene::Rgb;
using scene::Vector;

constexpr float default_sun_lux = 100'000;
constexpr float default_sky_lux = 10'000;

Rgb white(double lux) { return Vector{lux, lux, lux}.as<float>(); }

/// From one number, or three.
Rgb light_of(std::span<const double> lux, const std::string& expected) {
  if (std::ranges::min(lux) < 0) throw InputError(expected);
  return Vector{lux.front(), lux[lux.size() / 2], lux.back()}.as<float>();
}

daylight::Moment parse_moment(const std::string& text) {
  static const std::regex form(R"((?:\d{4}-)?(\d\d?)-(\d\d?)[T ](\d\d?):([0-5]\d)(?::00)?)");
  std::smatch parts;
  if (text.size() < 32 && std::regex_match(text, parts, form)) {
    const daylight::Moment moment{std::chrono::month(std::stoi(parts[1])) / std::stoi(parts[2]),
                                  std::stoi(parts[3]) + std::stoi(parts[4]) / 60.0};
    if (moment.day.ok() && moment.hours < 24) return moment;
  }
  throw InputError("a month, a day and a local standard time, such as 06-21T12:30");
}

std::string moment_text(const daylight::Moment& moment) {
  const auto minutes = std::lround(60 * moment.hours);
  return fmt::format("{:02}-{:02}T{:02}:{:02}", static_cast<unsigned>(moment.day.month()),
                     static_cast<unsigned>(moment.day.day()), minutes / 60, minutes % 60);
}

daylight::Place parse_place(const std::string& text) {
  const std::string expected =
      "degrees north, degrees east and hours ahead of UTC, such as 39.7,-105,-7";
  const std::vector<double> numbers = parse_numbers(text, {3}, expected);
  const daylight::Place place{numbers[0], numbers[1], numbers[2]};
  // No time zone is this far from its sun, so one of the signs is wrong.
  const bool fits_zone = std::abs(std::remainder(place.longitude / 15 - place.zone, 24)) < 3.5;
  if (std::abs(place.latitude) > 90 || std::abs(place.longitude) > 180 || !fits_zone)
    throw InputError(expected);
  return place;
}

/// 0 for the two that have no number.
int type_of(const std::string& model) {
  if (model == "clear") return daylight::clear_sky_type;
  return model.starts_with("cie-") ? std::stoi(model.substr(4)) : 0;
}

}  // namespace

Options SiteOptions::declare(std::string weather_help) {
  return {
      or_words(input_option("--weather", weather, std::move(weather_help)),
               {std::string(daylight::synthetic_weather_name)}),
      {"--north", "DEGREES", "Turns north anticlockwise, from -z with y up or +y with z up",
       Option::Role::value,
       [this](const std::string& text) {
         north_degrees = parse_numbers(text, {1}, "degrees, such as 30").front();
       }},
      choice_option("--sun-formula", sun_formula,
                    {{"almanac", daylight::SunFormula::almanac},
                     {"radiance", daylight::SunFormula::radiance}},
                    "The true sun (default), or Radiance's, to compare with it"),
      amount_option("--ground", ground, 0, 1,
                    "The reflectance of open ground (default: 0.2, but 0 under a uniform sky)")};
}

void SiteOptions::add_to(Identity& identity) const {
  if (weather == daylight::synthetic_weather_name) {
    identity.add("--weather", weather.string());
  } else if (!weather.empty()) {
    identity.add_file("--weather", weather);
  }
  if (north_degrees != 0) identity.add("--north", north_degrees);
  if (sun_formula != daylight::SunFormula::almanac) identity.add("--sun-formula", "radiance");
  if (ground >= 0) identity.add("--ground", ground);
}

void SkyOptions::take_sun(const std::string& text) {
  const std::string expected = "the direction to the sun and its lux, such as 1,2,-1,50000";
  const std::vector<double> numbers = parse_numbers(text, {1, 3, 4, 6}, expected);
  if (numbers.size() != 3)
    sun_lux_ = light_of(std::span(numbers).subspan(numbers.size() == 1 ? 0 : 3), expected);
  if (numbers.size() == 1) return;
  sun_direction_ = unit(Vector{numbers[0], numbers[1], numbers[2]});
  if (!is_finite(*sun_direction_)) throw InputError(expected);
}

Options SkyOptions::declare() {
  std::vector<std::pair<std::string, std::string>> models;
  for (const char* name : {"uniform", "overcast", "clear"}) models.emplace_back(name, name);
  for (int type = 1; type <= daylight::general_skies; ++type)
    models.emplace_back(fmt::format("cie-{}", type), fmt::format("cie-{}", type));
  Option model = choice_option("--sky-model", model_, models,
                               "How the sky's brightness varies (default: uniform)");
  model.value_name = "uniform|overcast|clear|cie-1..15";
  return Options{
             {"--sky", "LUX", "A sky that gives level ground this much; also takes R,G,B",
              Option::Role::value,
              [this](const std::string& text) {
                const std::string expected = "lux, such as 10000, or R,G,B";
                sky_lux_ = light_of(parse_numbers(text, {1, 3}, expected), expected);
              }},
             model,
             {"--sun", "X,Y,Z[,LUX]",
              "A sun in this direction (default: 100000 lux); LUX may be R,G,B, or stand alone "
              "with --time",
              Option::Role::value, [this](const std::string& text) { take_sun(text); }},
             {"--time", "MM-DDTHH:MM", "Local standard time, which places the sun",
              Option::Role::value, [this](const std::string& text) { time_ = parse_moment(text); }},
             {"--place", "LAT,LON,ZONE",
              "For --time: degrees north and east, and hours ahead of UTC", Option::Role::value,
              [this](const std::string& text) { place_ = parse_place(text); }}} +
         site_.declare("An EPW file, whose hour at --time gives the sky and the sun");
}

void SkyOptions::apply(radiosity::LightingOptions& lighting, Log& log) {
  site_.weather.empty() ? apply_model(lighting, log) : apply_weather(lighting);
  const bool is_standard = !site_.weather.empty() || (!model_.empty() && model_ != "uniform");
  const double ground =
      site_.ground >= 0 ? site_.ground : (is_standard ? SiteOptions::usual_ground : 0);
  lighting.ground = static_cast<float>(ground);
  if (!description_.empty()) description_ += fmt::format("; ground reflectance {}", ground);
}

void SkyOptions::apply_weather(radiosity::LightingOptions& lighting) {
  if (sky_lux_ || !model_.empty() || sun_lux_ || sun_direction_ || place_)
    throw InputError("--weather gives the sky, the sun and the place, so leave out their flags");
  if (!time_)
    throw InputError(
        "--weather needs --time, such as 06-21T12:30; radiosity annual takes all its hours");
  const daylight::Weather weather = daylight::read_weather(site_.weather);
  const daylight::WeatherHour* const hour = weather.hour_with(*time_);
  if (hour == nullptr || hour->is_missing)
    throw InputError(site_.weather, "it has no radiation for " + moment_text(*time_));
  const daylight::Daylight light =
      perez_daylight(*hour, sun_direction(weather.place, *time_, site_.sun_formula));
  if (light.sky_lux + light.sun_lux <= 0)
    throw InputError(site_.weather, fmt::format("it has no daylight at {}; choose another --time, "
                                                "or leave out --weather for lamps alone",
                                                moment_text(*time_)));
  lighting.sky = white(light.sky_lux);
  lighting.sky_shape = light.shape.normalised(light.sun.z);
  lighting.sky_sun = scene::Compass::of(lighting.up, site_.north_degrees).in_scene(light.sun);
  lighting.suns = {{lighting.sky_sun, white(light.sun_lux)}};
  description_ =
      fmt::format("Perez sky for {} at {}: {:.0f} lux from the sky, and a sun of {:.0f} lux",
                  weather.name, moment_text(*time_), light.sky_lux, light.sun_lux);
}

void SkyOptions::apply_model(radiosity::LightingOptions& lighting, Log& log) {
  if (time_.has_value() != place_.has_value())
    throw InputError("--time and --place go together, unless --weather gives the place");
  if (time_ && sun_direction_)
    throw InputError("--time places the sun, so give --sun only its lux");
  const int type = type_of(model_);
  std::optional<Vector> sun = sun_direction_;
  Rgb sun_lux = white(sun ? default_sun_lux : 0);
  if (time_ && place_) {
    const Vector on_site = sun_direction(*place_, *time_, site_.sun_formula);
    if (on_site.z <= 0)
      throw InputError(
          fmt::format("the sun is below the horizon there at {}", moment_text(*time_)));
    sun = scene::Compass::of(lighting.up, site_.north_degrees).in_scene(on_site);
    const bool is_clouded =
        model_ == "overcast" || (type > 0 && type <= daylight::last_sunless_type);
    sun_lux = white(is_clouded ? 0 : daylight::clear_sun_lux(on_site));
    log.info(fmt::format("the sun is {:.1f} degrees high, and {:.1f} east of north",
                         std::asin(on_site.z) / daylight::degree,
                         std::atan2(-on_site.x, -on_site.y) / daylight::degree + 180));
  }
  daylight::SkyShape shape = type > 0 ? daylight::general_sky(type) : daylight::SkyShape{};
  if (model_ == "overcast") shape = daylight::overcast_sky;
  if (!sun && (shape.follows_sun() || sun_lux_))
    throw InputError("the sun needs a direction; give --sun X,Y,Z, or --time and --place");
  lighting.sky = sky_lux_.value_or(white(model_.empty() ? 0 : default_sky_lux));
  lighting.sky_sun = sun.value_or(lighting.up);
  if (type > 0 || model_ == "overcast")
    lighting.sky_shape = shape.normalised(dot(lighting.sky_sun, lighting.up));
  sun_lux = sun_lux_.value_or(sun_lux);
  if (sun) lighting.suns = {{*sun, sun_lux}};
  describe(lighting.sky, sun_lux);
}

void SkyOptions::describe(Rgb sky_lux, Rgb sun_lux) {
  std::vector<std::string> parts;
  if (sum(sky_lux) > 0)
    parts.push_back(fmt::format("{} sky of {:.0f} lux", model_.empty() ? "uniform" : model_,
                                luminance(sky_lux)));
  if (sum(sun_lux) > 0)
    parts.push_back(fmt::format("sun of {:.0f} lux{}", luminance(sun_lux),
                                time_ ? " at " + moment_text(*time_) : ""));
  description_ = fmt::to_string(fmt::join(parts, "; "));
}

void SkyOptions::add_to(Identity& identity) const {
  site_.add_to(identity);
  if (!model_.empty() && model_ != "uniform") identity.add("--sky-model", model_);
  if (time_) identity.add("--time", moment_text(*time_));
}

}  // namespace tessarun::master
