#pragma once

#include <span>
#include <vector>

#include "common/radiosity/problem.hpp"

namespace tessarun::radiosity {

[[nodiscard]] std::vector<std::array<Vector32, 3>> corners_of(std::span<const Pane> panes);

/// Sets `is_half` where a pane lies close to one that faces the other way, as the sides of a window
/// modelled as a box do. `scale` is the length of unit space's 1.
void pair_slab_faces(std::span<Pane> panes, double scale);

}  // namespace tessarun::radiosity
