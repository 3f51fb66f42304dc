#include "common/puzzle/heuristic/oriented_puzzle.hpp"

#include "common/puzzle/planner.hpp"

namespace tessarun::puzzle::heuristic {

OrientedPuzzle::OrientedPuzzle(const Puzzle& puzzle, const Hints& hints, int quarter_turns)
    : turns(quarter_turns),
      size(turns % 2 == 0 ? puzzle.size : puzzle.size.transposed()),
      fixed(size.cells()) {
  NumberedPieces pieces(puzzle);
  for (int move = 0; move < 4 * size.cells(); ++move)
    sides.push_back(turned(pieces.sides[move / 4], move % 4));
  stocks = std::move(pieces.stocks);
  for (const auto& [cell, placement] : turned_hints(hints, puzzle.size, turns)) {
    const auto move = static_cast<Move>(4 * placement.piece + placement.turns);
    Pairings::table().place(stocks.data(), sides[move],
                            {hinted_beside(cell, north), hinted_beside(cell, east),
                             hinted_beside(cell, south), hinted_beside(cell, west)});
    fixed[cell] = move;
  }
  const Order cells = rows_then_columns(size, size.height - std::min(size.width, size.height) / 4);
  order.assign(cells.begin(), cells.end());
}

Colour OrientedPuzzle::hinted_beside(int cell, Side side) const {
  if ((size.rim_at(cell) >> side & 1U) != 0) return rim;
  const std::optional<Move>& move = fixed[size.beside(cell, side)];
  return move ? sides[*move][(side + 2) % 4] : Pairings::unmet;
}

Board OrientedPuzzle::board_of(const std::vector<Move>& path, const Puzzle& puzzle) const {
  Board board{size, std::vector<Board::Tile>(path.size())};
  for (std::size_t depth = 0; depth < path.size(); ++depth) {
    const int piece = path[depth] / 4;
    board.tiles[order[depth]] = {piece + 1, turned(puzzle.pieces[piece], path[depth] % 4)};
  }
  return board.turned_by(4 - turns);
}

}  // namespace tessarun::puzzle::heuristic
