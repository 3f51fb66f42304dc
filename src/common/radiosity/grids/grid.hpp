#pragma once

#include "common/radiosity/sensors.hpp"

namespace tessarun::radiosity {

inline constexpr std::size_t most_grid_sensors = 1'000'000;

/// In metres.
struct GridSpec {
  double spacing = 0.5;
  double height = 0.8;
  double margin = 0.25;
};

/// Consecutive sensors that are reported and drawn together. In the scene's own coordinates.
struct SensorGrid {
  std::string name;
  std::size_t first = 0;
  std::size_t count = 0;
  // Its plan's axes: to the right, and up the page.
  Vector across;
  Vector along;
  double spacing = 0;
};

struct Survey {
  std::vector<Sensor> sensors;
  std::vector<SensorGrid> grids;  ///< They cover the sensors.
};

/// Adds the sensors of a file, as one grid.
void add_listed(Survey& survey, const std::vector<Sensor>& sensors, const Model& model);

/// Lays a grid over each storey of each of these objects, but for the places within the margin of a
/// wall or an edge, and those in walls and furniture. Throws InputError.
void add_floors(Survey& survey, const std::vector<std::string>& objects, const GridSpec& spec,
                const Model& model);

}  // namespace tessarun::radiosity
