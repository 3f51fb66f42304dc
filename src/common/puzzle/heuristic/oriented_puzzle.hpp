#pragma once

#include "common/puzzle/boards/board.hpp"
#include "common/puzzle/hints.hpp"
#include "common/puzzle/pairings.hpp"

namespace tessarun::puzzle::heuristic {

/// Four times a piece's number, plus its turns.
using Move = std::uint16_t;

/// A puzzle, turned one way, to be filled from its top left. Its colours are those of
/// NumberedPieces.
struct OrientedPuzzle {
  OrientedPuzzle(const Puzzle& puzzle, const Hints& hints, int quarter_turns);

  int turns;
  Size size;
  std::vector<Sides> sides;                ///< By move.
  std::vector<std::optional<Move>> fixed;  ///< By cell.
  /// With the hinted pieces placed.
  std::vector<Stock> stocks;
  /// Row by row, and the last quarter column by column, so that the last cells lie close together.
  std::vector<int> order;

  /// The colour that a hinted piece shows to that side of the cell, or Pairings::unmet.
  [[nodiscard]] Colour hinted_beside(int cell, Side side) const;

  /// Of a move for each cell, in `order`. It is the right way up.
  [[nodiscard]] Board board_of(const std::vector<Move>& path, const Puzzle& puzzle) const;
};

}  // namespace tessarun::puzzle::heuristic
