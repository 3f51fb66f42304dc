#pragma once

#include "master/radiosity/options.hpp"

namespace tessarun::master {

/// Of a solve, by sensor.
struct GridReadings {
  std::vector<double> lux;
  /// The sky's, if the light is that of a daylight factor, and otherwise 0.
  double overcast_lux = 0;
};

/// Adds each grid's figures, and writes the reports. `light` says what lit it.
void report_grids(const RadiosityOptions& options, const radiosity::Model& model,
                  const radiosity::Survey& survey, const GridReadings& readings,
                  const std::string& light, Outcome& outcome);

}  // namespace tessarun::master
