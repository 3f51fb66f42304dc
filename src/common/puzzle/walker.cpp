#include "common/puzzle/walker.hpp"

#include <algorithm>
#include <numeric>

namespace tessarun::puzzle {

Walker::Walker(const Puzzle& puzzle, const Inventory& inventory, const Tree& tree)
    : pieces_(puzzle.pieces) {
  for (const int cell : tree.order) {
    cells_.push_back({cell / tree.size.width, cell % tree.size.width, tree.size.rim_at(cell)});
  }
  for (int piece = 0; piece < puzzle.size.cells(); ++piece) {
    const int kind = inventory.kind_of(piece);
    kind_of_piece_.push_back(static_cast<std::uint8_t>(kind));
    ++start_.copies_left[kind];
    for (const Colour colour : pieces_[piece]) {
      if (colour != rim && colour_index_[colour] == 0) {
        colour_index_[colour] = static_cast<std::uint8_t>(colour_count_++);
      }
    }
  }

  for (const Kind& kind : inventory.kinds()) {
    const std::uint8_t piece = kind.pieces.front();
    for (int turns = 0; turns < kind.distinct_turns; ++turns) {
      moves_.push_back({{piece, static_cast<std::uint8_t>(turns)}, kind_of_piece_[piece]});
    }
  }
  const auto key_of_move = [this](const Move& move) {
    const Sides sides = turned(pieces_[move.placement.piece], move.placement.turns);
    return key_of(rim_of(sides), sides[north], sides[west]);
  };
  std::ranges::stable_sort(moves_, {}, key_of_move);
  first_move_.resize(16 * colour_count_ * colour_count_ + 1);
  for (const Move& move : moves_) ++first_move_[key_of_move(move) + 1];
  std::partial_sum(first_move_.begin(), first_move_.end(), first_move_.begin());
}

Placement anchor_placement(const Puzzle& puzzle, int anchor, const Tree& tree) {
  return {static_cast<std::uint8_t>(anchor),
          static_cast<std::uint8_t>(turns_to_fit(puzzle.pieces[anchor], tree.size.rim_at(0)))};
}

}  // namespace tessarun::puzzle
