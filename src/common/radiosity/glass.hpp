#pragma once

#include <vector>

#include "common/radiosity/problem.hpp"

namespace tessarun::radiosity {

/// Sets `is_half` where a pane lies close to one that faces the other way, as the sides of a window
/// modelled as a box do. `scale` is the length of unit space's 1.
void pair_slab_faces(std::vector<Pane>& panes, double scale);

}  // namespace tessarun::radiosity
