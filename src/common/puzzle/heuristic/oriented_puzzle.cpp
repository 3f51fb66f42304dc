#include "common/puzzle/heuristic/oriented_puzzle.hpp"

#include <map>

namespace tessarun::puzzle::heuristic {

OrientedPuzzle::OrientedPuzzle(const Puzzle& puzzle, const Hints& hints, int quarter_turns)
    : turns(quarter_turns),
      size(turns % 2 == 0 ? puzzle.size : puzzle.size.transposed()),
      pieces(renumbered(puzzle)),
      constraints(pieces, size, turned_hints(hints, puzzle.size, turns)) {}

std::vector<Sides> OrientedPuzzle::renumbered(const Puzzle& puzzle) {
  std::map<std::pair<Colour, bool>, Colour> numbers;
  std::vector<Sides> result = puzzle.pieces;
  for (std::size_t piece = 0; piece < result.size(); ++piece) {
    for (int side = 0; side < 4; ++side) {
      if (result[piece][side] == rim) continue;
      const bool is_in_frame = is_frame_side(puzzle.pieces[piece], side);
      const auto [entry, is_new] = numbers.try_emplace({result[piece][side], is_in_frame}, colours);
      if (is_new) is_frame_colour.push_back(is_in_frame);
      colours += is_new ? 1 : 0;
      result[piece][side] = entry->second;
    }
  }
  return result;
}

std::vector<Move> OrientedPuzzle::moves_for(int cell) const {
  const std::optional<Placement>& fixed = constraints.fixed_in(cell);
  std::vector<Move> moves;
  for (int piece = 0; piece < size.cells(); ++piece) {
    for (std::uint8_t turn = 0; turn < 4; ++turn) {
      const Sides sides = turned(pieces[piece], turn);
      const bool may_lie_here =
          fixed ? fixed->piece == piece && fixed->turns == turn : !constraints.is_fixed(piece);
      if (may_lie_here && rim_of(sides) == size.rim_at(cell))
        moves.push_back({.piece = static_cast<std::uint8_t>(piece),
                         .turns = turn,
                         .east = sides[east],
                         .south = sides[south]});
    }
  }
  return moves;
}

Board OrientedPuzzle::completed(Path path, const Puzzle& puzzle) const {
  std::vector<bool> is_used(size.cells());
  for (const Move& move : path) is_used[move.piece] = true;
  for (auto cell = static_cast<int>(path.size()); cell < size.cells(); ++cell) {
    const Colour above = cell < size.width ? rim : path[cell - size.width].south;
    const Colour left = cell == 0 ? rim : path.back().east;
    path.push_back(std::ranges::min(moves_for(cell), {}, [&](Move move) {
      const Sides sides = sides_of(move);
      return is_used[move.piece]
                 ? 5
                 : constraints.clashes(cell, sides) + static_cast<int>(sides[north] != above) +
                       static_cast<int>(sides[west] != left);
    }));
    is_used[path.back().piece] = true;
  }
  Board board{size};
  for (const Move& move : path)
    board.tiles.push_back({move.piece + 1, turned(puzzle.pieces[move.piece], move.turns)});
  return board.turned_by(4 - turns);
}

}  // namespace tessarun::puzzle::heuristic
