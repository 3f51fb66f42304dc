#pragma once

#include "common/math/random.hpp"
#include "common/puzzle/heuristic/oriented_puzzle.hpp"

namespace tessarun::puzzle::heuristic {

/// Up to `depth` pieces without a mismatch, which leave the easiest pieces for later. It is shorter
/// if the beam dies out.
[[nodiscard]] Path find_prefix(const OrientedPuzzle& oriented, int depth, KeyedRandom& random);

}  // namespace tessarun::puzzle::heuristic
