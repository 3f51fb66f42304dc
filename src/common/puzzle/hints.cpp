#include "common/puzzle/hints.hpp"

namespace tessarun::puzzle {

Hints turned_hints(Hints hints, Size size, int turns) {
  for (; turns > 0; --turns, size = size.transposed()) {
    for (auto& [cell, placement] : hints) {
      cell = size.cell_after_turn(cell);
      placement.turns = (placement.turns + 1) & 3;
    }
  }
  return hints;
}

Constraints::Constraints(const std::vector<Sides>& pieces, Size size, const Hints& hints)
    : size_(size),
      fixed_(size.cells()),
      fixed_sides_(size.cells()),
      is_fixed_(pieces.size()),
      east_(size.cells()),
      south_(size.cells()) {
  for (const auto& [cell, placement] : hints) {
    const Sides sides = turned(pieces[placement.piece], placement.turns);
    fixed_[cell] = placement;
    fixed_sides_[cell] = sides;
    is_fixed_[placement.piece] = true;
    if (cell % size.width > 0) east_[cell - 1] = sides[west];
    if (cell >= size.width) south_[cell - size.width] = sides[north];
  }
}

bool Constraints::allow(int cell, int piece, const Sides& sides) const {
  if (const std::optional<Placement>& fixed = fixed_[cell])
    return piece == fixed->piece && sides == fixed_sides_[cell];
  return !is_fixed_[piece] && clashes(cell, sides) == 0;
}

}  // namespace tessarun::puzzle
