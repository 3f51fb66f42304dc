// What passes between rank 0 and the workers, for a year of daylight.
#pragma once

#include <boost/serialization/map.hpp>
#include <boost/serialization/vector.hpp>

#include "common/radiosity/annual/sky_patches.hpp"
#include "common/radiosity/grids/grid.hpp"

namespace tessarun::radiosity {

/// In lux, as in IES LM-83 and in Mardaljevic's useful daylight illuminance.
struct Thresholds {
  double autonomy = 300;
  double least_useful = 100;
  double most_useful = 3000;
  double direct_sun = 1000;
};

/// A cluster's sensors cast rays until the relative standard errors of their mean light, without
/// the direct sun, are within the tolerance in the root mean square.
struct RayBudget {
  double tolerance = 0.01;
  std::uint32_t fewest_rays = 4096;  ///< Of each.
};

struct Year {
  /// One that has daylight, or is occupied.
  struct Hour {
    std::uint32_t index = 0;  ///< In the weather.
    std::uint32_t is_occupied = 0;
    Vector32 sun;
    float sun_lux = 0;
    std::array<SkyPatches::SunShare, 4> sun_shares;
  };

  /// In unit space.
  struct Probe {
    Vector32 position;
    Vector32 normal;
    std::uint32_t grid = 0;
  };

  Problem scene;
  scene::Compass compass;
  std::vector<Probe> sensors;
  /// The sensors' numbers, cluster by cluster, and where each cluster starts. A last start ends
  /// them.
  std::vector<std::uint32_t> members;
  std::vector<std::uint32_t> cluster_starts{0};
  float cell_side = 0;  ///< Of the pieces of surface whose light a cluster shares.
  std::vector<Hour> hours;
  std::vector<float> exitances;  ///< For each hour, those of all the SkyPatches.
  Thresholds thresholds;
  RayBudget budget;
  bool keeps_hours = false;

  [[nodiscard]] std::uint32_t clusters() const {
    return static_cast<std::uint32_t>(cluster_starts.size() - 1);
  }

  void serialize(auto& archive, unsigned /*version*/) {
    archive& scene;
    serialize_raw(archive, compass, sensors, members, cluster_starts, cell_side, hours, exitances,
                  thresholds, budget, keeps_hours);
  }
};

/// Counts are of occupied hours.
struct SensorYear {
  std::uint32_t sensor = 0;
  float mean_lux = 0;
  float relative_error = 0;  ///< The standard error of that mean.
  std::uint32_t autonomous_hours = 0;
  std::uint32_t dim_hours = 0;     ///< Below the useful range.
  std::uint32_t bright_hours = 0;  ///< Above it.
  std::uint32_t sun_hours = 0;
  std::vector<float> lux{};  ///< By Year::Hour, if they are kept.

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_raw(archive, sensor, mean_lux, relative_error, autonomous_hours, dim_hours,
                  bright_hours, sun_hours, lux);
  }
};

struct YearFindings {
  static constexpr double lux_unit = 0.01;

  std::vector<SensorYear> sensors;  ///< In order of arrival.
  /// For each grid and Year::Hour, the sum over its sensors, in whole units so that order is no
  /// matter.
  std::map<std::uint32_t, std::vector<std::uint64_t>> grid_sums;
  std::uint64_t rays = 0;

  void serialize(auto& archive, unsigned /*version*/) { archive& sensors& grid_sums& rays; }
};

/// When people are there.
struct Occupancy {
  int first_hour = 8;
  int end_hour = 18;
};

/// Fills in the year's scene, sensors and clusters.
void add_sensors(Year& year, const Model& model, const Survey& survey);

/// Fills in the year's hours and exitances, from its compass. Missing hours are left out.
void add_weather(Year& year, const daylight::Weather& weather, Occupancy occupancy,
                 daylight::SunFormula formula, double ground_reflectance);

}  // namespace tessarun::radiosity
