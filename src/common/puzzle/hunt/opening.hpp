#pragma once

#include "common/base/random.hpp"
#include "common/puzzle/hunt/terrain.hpp"

namespace tessarun::puzzle::hunt {

/// Up to `depth` pieces without a mismatch, which leave the easiest pieces for later. It is shorter
/// if the beam dies out.
[[nodiscard]] Path find_opening(const Terrain& terrain, int depth, KeyedRandom& random);

}  // namespace tessarun::puzzle::hunt
