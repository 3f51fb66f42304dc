#include "common/daylight/perez.hpp"

#include <array>

namespace tessarun::daylight {
namespace {

using Four = std::array<double, 4>;

struct ClearnessClass {
  Four diffuse_efficacy;
  Four direct_efficacy;
  std::array<Four, 5> shape;  ///< For a to e.
};

constexpr std::array clearness_limits{1.065, 1.23, 1.5, 1.95, 2.8, 4.5, 6.2};

// Table 4 of the first paper, and table 1 of the second.
// NOLINTBEGIN(modernize-use-std-numbers): any likeness is chance.
constexpr std::array<ClearnessClass, 8> clearness_classes{{
    {{97.24, -0.46, 12.00, -8.91},
     {57.20, -4.55, -2.98, 117.12},
     {{{1.3525, -0.2576, -0.2690, -1.4366},
       {-0.7670, 0.0007, 1.2734, -0.1233},
       {2.8000, 0.6004, 1.2375, 1.0000},
       {1.8734, 0.6297, 0.9738, 0.2809},
       {0.0356, -0.1246, -0.5718, 0.9938}}}},
    {{107.22, 1.15, 0.59, -3.95},
     {98.99, -3.46, -1.21, 12.38},
     {{{-1.2219, -0.7730, 1.4148, 1.1016},
       {-0.2054, 0.0367, -3.9128, 0.9156},
       {6.9750, 0.1774, 6.4477, -0.1239},
       {-1.5798, -0.5081, -1.7812, 0.1080},
       {0.2624, 0.0672, -0.2190, -0.4285}}}},
    {{104.97, 2.96, -5.53, -8.77},
     {109.83, -4.90, -1.71, -8.81},
     {{{-1.1000, -0.2515, 0.8952, 0.0156},
       {0.2782, -0.1812, -4.5000, 1.1766},
       {24.7219, -13.0812, -37.7000, 34.8438},
       {-5.0000, 1.5218, 3.9229, -2.6204},
       {-0.0156, 0.1597, 0.4199, -0.5562}}}},
    {{102.39, 5.59, -13.95, -13.90},
     {110.34, -5.84, -1.99, -4.56},
     {{{-0.5484, -0.6654, -0.2672, 0.7117},
       {0.7234, -0.6219, -5.6812, 2.6297},
       {33.3389, -18.3000, -62.2500, 52.0781},
       {-3.5000, 0.0016, 1.1477, 0.1062},
       {0.4659, -0.3296, -0.0876, -0.0329}}}},
    {{100.71, 5.94, -22.75, -23.74},
     {106.36, -3.97, -1.75, -6.16},
     {{{-0.6000, -0.3566, -2.5000, 2.3250},
       {0.2937, 0.0496, -5.6812, 1.8415},
       {21.0000, -4.7656, -21.5906, 7.2492},
       {-3.5000, -0.1554, 1.4062, 0.3988},
       {0.0032, 0.0766, -0.0656, -0.1294}}}},
    {{106.42, 3.83, -36.15, -28.83},
     {107.19, -1.25, -1.51, -26.73},
     {{{-1.0156, -0.3670, 1.0078, 1.4051},
       {0.2875, -0.5328, -3.8500, 3.3750},
       {14.0000, -0.9999, -7.1406, 7.5469},
       {-3.4000, -0.1078, -1.0750, 1.5702},
       {-0.0672, 0.4016, 0.3017, -0.4844}}}},
    {{141.88, 1.90, -53.24, -14.03},
     {105.75, 0.77, -1.26, -34.44},
     {{{-1.0000, 0.0211, 0.5025, -0.5119},
       {-0.3000, 0.1922, 0.7023, -1.6317},
       {19.0000, -5.0000, 1.2438, -1.9094},
       {-4.0000, 0.0250, 0.3844, 0.2656},
       {1.0468, -0.3788, -2.4517, 1.4656}}}},
    {{152.23, 0.35, -45.27, -7.98},
     {101.18, 1.58, -1.10, -8.29},
     {{{-1.0500, 0.0289, 0.4260, 0.3590},
       {-0.3250, 0.1156, 0.7781, 0.0025},
       {31.0625, -14.5000, -46.1148, 55.3750},
       {-7.2312, 0.4050, 13.3500, 0.6234},
       {1.5000, -0.6426, 1.8564, 0.5636}}}},
}};
// NOLINTEND(modernize-use-std-numbers)

constexpr double solar_constant = 1367;

double mixed(const Four& weights, const Four& terms) {
  return weights[0] * terms[0] + weights[1] * terms[1] + weights[2] * terms[2] +
         weights[3] * terms[3];
}

SkyShape shape_of(std::size_t index, double zenith_angle, double brightness) {
  // Radiance's floor, below which these classes' luminance can turn negative.
  if (index >= 1 && index <= 4) brightness = std::max(brightness, 0.2);
  const std::array<Four, 5>& rows = clearness_classes[index].shape;
  std::array<double, 5> values{};
  for (std::size_t row = 0; row < rows.size(); ++row)
    values[row] = mixed(rows[row], {1, zenith_angle, brightness, brightness * zenith_angle});
  if (index == 0) {
    const Four& c = rows[2];
    const Four& d = rows[3];
    values[2] = std::exp(std::pow(brightness * (c[0] + c[1] * zenith_angle), c[2])) - c[3];
    values[3] = d[2] + brightness * d[3] - std::exp(brightness * (d[0] + d[1] * zenith_angle));
  }
  const auto single = [&](int row) { return static_cast<float>(values[row]); };
  // With b above 0 the horizon would be infinitely bright.
  return {single(0), std::min(single(1), -1e-3F), single(2), single(3), single(4)};
}

}  // namespace

Daylight perez_daylight(const WeatherHour& hour, Vector sun) {
  using namespace std::chrono;
  const bool is_up = sun.z > 0;
  Daylight light{is_up ? sun : unit(Vector{sun.x, sun.y + 1e-9, 0})};
  const double zenith_angle = std::acos(std::min(light.sun.z, 1.0));
  const double diffuse = std::max(hour.diffuse_horizontal, 1e-3);
  const double cubed = 1.041 * std::pow(zenith_angle, 3);
  const double clearness = ((diffuse + hour.direct_normal) / diffuse + cubed) / (1 + cubed);
  const year leap = usual_year(true);
  const auto day = static_cast<double>(
      (sys_days(leap / hour.middle.day) - sys_days(leap / January / 3)).count());
  const double above_the_air = solar_constant * (1 + 0.0334 * std::cos(2 * pi * day / 365.25));
  const double brightness = std::clamp(diffuse * air_mass(zenith_angle) / above_the_air, 0.01, 0.6);
  const double water = std::exp(0.07 * hour.dew_point - 0.075);

  const std::size_t index =
      std::ranges::upper_bound(clearness_limits, clearness) - clearness_limits.begin();
  const ClearnessClass& fit = clearness_classes[index];
  const double diffuse_efficacy =
      mixed(fit.diffuse_efficacy, {1, water, light.sun.z, std::log(brightness)});
  const double direct_efficacy =
      mixed(fit.direct_efficacy, {1, water, std::exp(5.73 * zenith_angle - 5), brightness});
  light.sky_lux = hour.diffuse_horizontal * std::max(diffuse_efficacy, 0.0);
  light.sun_lux = is_up ? hour.direct_normal * std::max(direct_efficacy, 0.0) : 0;
  light.shape = shape_of(index, zenith_angle, brightness);
  return light;
}

}  // namespace tessarun::daylight
