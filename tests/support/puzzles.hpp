#pragma once

#include <array>
#include <vector>

#include "common/math/random.hpp"
#include "common/puzzle/puzzle.hpp"

namespace tessarun::test {

/// A randomly coloured board cut into pieces, which are shuffled and turned. Few colours give
/// identical and symmetric pieces.
[[nodiscard]] puzzle::Puzzle random_puzzle(puzzle::Size size, int colours, KeyedRandom& random);

/// Cell by cell: the piece, from 0, and its four colours.
using Filling = std::vector<std::array<int, 5>>;

/// Every way to fill the board, with no symmetry removed. Shares no code with the solver.
[[nodiscard]] std::vector<Filling> all_fillings(const puzzle::Puzzle& puzzle);

/// One board for each solution, turned to its smallest form, in the order of --solutions.
[[nodiscard]] std::vector<Filling> sorted_solutions(const puzzle::Puzzle& puzzle);

}  // namespace tessarun::test
