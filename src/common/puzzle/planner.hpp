#pragma once

#include <cstdint>

#include "common/puzzle/plan.hpp"

namespace tessarun::puzzle {

/// For the tuned method, picks the anchor and the orders whose sampled trees are the smallest,
/// spending about a hundredth of the search's own work. The reference method takes the first corner
/// piece and scans along the shorter side. The plan depends on nothing but the arguments.
[[nodiscard]] Plan make_plan(const Puzzle& puzzle, Method method, std::uint64_t seed,
                             const Hints& hints = {});

}  // namespace tessarun::puzzle
