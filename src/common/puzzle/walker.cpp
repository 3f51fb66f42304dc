#include "common/puzzle/walker.hpp"

#include <algorithm>
#include <numeric>

namespace tessarun::puzzle {

Walker::Walker(const Plan& plan, const Tree& tree) : pieces_(plan.puzzle.pieces) {
  const Inventory inventory(plan);
  for (const int cell : tree.order) {
    cells_.push_back({cell / tree.size.width, cell % tree.size.width, tree.size.rim_at(cell)});
  }
  for (int piece = 0; piece < tree.size.cells(); ++piece) {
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
  restrict_cells(plan, tree);
}

void Walker::restrict_cells(const Plan& plan, const Tree& tree) {
  if (plan.hints.empty()) {
    const int turns = turns_to_fit(pieces_[plan.anchor], tree.size.rim_at(0));
    for (const Move& move : moves_)
      cells_[0].allows.push_back(move.placement.piece == plan.anchor &&
                                 move.placement.turns == turns);
    return;
  }
  const Constraints constraints(pieces_, tree.size, plan.hints_in(tree));
  for (std::size_t depth = 0; depth < cells_.size(); ++depth) {
    for (const Move& move : moves_) {
      const auto [piece, turns] = move.placement;
      cells_[depth].allows.push_back(
          constraints.allow(tree.order[depth], piece, turned(pieces_[piece], turns)));
    }
  }
}

}  // namespace tessarun::puzzle
