#pragma once

#include "common/radiosity/model.hpp"

namespace tessarun::radiosity {

/// Sets the model's centre and scale. The solver's gaps and smallest sizes are shares of unit
/// space. So for a building on wide ground, unit space closes in on the building, as far as the
/// ground's own rounding errors allow.
void fit_unit_space(Model& model, const scene::Scene& scene, Vector up);

/// One stray face far away can make the gap that rays keep larger than the building. Adds a warning
/// if details are lost so, and throws InputError if everything is.
void check_spread(Model& model);

}  // namespace tessarun::radiosity
