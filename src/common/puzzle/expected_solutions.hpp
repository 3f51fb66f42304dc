#pragma once

#include "common/puzzle/hints.hpp"

namespace tessarun::puzzle {

/// How many solutions a puzzle with these counts of colours should have by chance, after Brendan
/// Owen and Peter McGavin. One that was cut from a finished board has that board besides. Nothing
/// for a strip. At most 1e300.
[[nodiscard]] std::optional<double> expected_solutions(const Puzzle& puzzle, const Hints& hints);

}  // namespace tessarun::puzzle
