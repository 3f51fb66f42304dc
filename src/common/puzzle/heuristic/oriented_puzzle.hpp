#pragma once

#include "common/puzzle/boards/board.hpp"
#include "common/puzzle/hints.hpp"

namespace tessarun::puzzle::heuristic {

/// A piece in one turn. Its colours are those of its OrientedPuzzle.
struct Move {
  std::uint8_t piece = 0;
  std::uint8_t turns = 0;
  Colour east = rim;
  Colour south = rim;
};

using Path = std::vector<Move>;

/// A puzzle, turned one way, to be filled row by row. Its colours are numbered without gaps, and
/// one that occurs both along the frame and inside gets two numbers.
struct OrientedPuzzle {
  OrientedPuzzle(const Puzzle& puzzle, const Hints& hints, int quarter_turns);

  int turns;
  Size size;
  int colours = 1;
  std::vector<bool> is_frame_colour{false};
  std::vector<Sides> pieces;
  Constraints constraints;

  [[nodiscard]] Sides sides_of(Move move) const { return turned(pieces[move.piece], move.turns); }

  /// Those that have the cell's rim, and respect which piece is fixed where.
  [[nodiscard]] std::vector<Move> moves_for(int cell) const;

  /// Fills the rest of the board, each time with the piece that fits best. The result is the right
  /// way up.
  [[nodiscard]] Board completed(Path path, const Puzzle& puzzle) const;

 private:
  std::vector<Sides> renumbered(const Puzzle& puzzle);
};

}  // namespace tessarun::puzzle::heuristic
