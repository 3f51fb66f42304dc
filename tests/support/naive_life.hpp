#pragma once

#include <utility>
#include <vector>

#include "common/life/rule.hpp"

namespace tessarun::test {

/// (y, x), sorted.
using Cells = std::vector<std::pair<life::Coord, life::Coord>>;

/// The definition of the game, cell by cell. Shares no code with the kernels or the halo exchange.
[[nodiscard]] Cells evolve_naively(const Cells& cells, life::Rule rule, const life::Grid& grid,
                                   int generations);

}  // namespace tessarun::test
