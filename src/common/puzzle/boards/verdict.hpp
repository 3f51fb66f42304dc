#pragma once

#include "common/puzzle/boards/board.hpp"
#include "common/puzzle/hints.hpp"

namespace tessarun::puzzle {

struct Verdict {
  int pieces_placed = 0;
  int matched_edges = 0;
  /// Breaches of the rules: a wrong size, a foreign or repeated piece, a wrong rim, a broken hint.
  /// Gaps and mismatches are none.
  std::vector<std::string> faults;
  bool is_solution = false;
};

/// Checks a board from first principles, and shares no code with the searches. A board may be the
/// puzzle's turned by a quarter, unless there are hints. It numbers the pieces that lack a number.
[[nodiscard]] Verdict judge(Board& board, const Puzzle& puzzle, const Hints& hints);

}  // namespace tessarun::puzzle
