#include "common/puzzle/inventory.hpp"

#include <map>

namespace tessarun::puzzle {
namespace {

int distinct_turns_of(const Sides& sides) {
  if (turned(sides, 1) == sides) return 1;
  return turned(sides, 2) == sides ? 2 : 4;
}

}  // namespace

Inventory::Inventory(const Puzzle& puzzle, int anchor, Method method) {
  std::map<Sides, int> kind_of_look;
  for (int piece = 0; piece < puzzle.size.cells(); ++piece) {
    const Sides& sides = puzzle.pieces[piece];
    const bool merges = method == Method::tuned && piece != anchor;
    const int new_kind = static_cast<int>(kinds_.size());
    const int kind =
        merges ? kind_of_look.try_emplace(smallest_turn(sides), new_kind).first->second : new_kind;
    if (kind == new_kind) kinds_.push_back({{}, merges ? distinct_turns_of(sides) : 4});
    kinds_[kind].pieces.push_back(static_cast<std::uint8_t>(piece));
    kind_of_piece_.push_back(kind);
    if (kinds_[kind].distinct_turns < 4) {
      symmetry_factors_.push_back(4 / kinds_[kind].distinct_turns);
    }
  }
}

}  // namespace tessarun::puzzle
