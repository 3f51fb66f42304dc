#pragma once

#include "common/radiosity/gather/traced_scene.hpp"
#include "common/radiosity/solution.hpp"

namespace tessarun::radiosity {

/// By object, the share of all light from lamps and surfaces that lands on the backs of its faces.
/// Daylight is left out, since it rightly falls on the outside of a room with one-sided walls.
[[nodiscard]] std::vector<double> light_on_back_faces(const Model& model, const TracedScene& traced,
                                                      const Solution& solution);

}  // namespace tessarun::radiosity
