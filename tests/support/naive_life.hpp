#pragma once

#include <utility>
#include <vector>

#include "common/life/geometry.hpp"
#include "common/life/rule.hpp"

namespace tessarun::test {

/// (y, x), sorted.
using Cells = std::vector<std::pair<life::Coord, life::Coord>>;

/// The definition of the game, cell by cell. Shares no code with the kernels or the halo exchange.
[[nodiscard]] Cells evolve_naively(const Cells& cells, const life::RulePair& rules,
                                   const life::Grid& grid, int generations);

[[nodiscard]] life::Box box_of(const Cells& cells);

}  // namespace tessarun::test
