#include "common/puzzle/inventory.hpp"

#include <boost/multiprecision/cpp_int.hpp>

#include <map>

namespace tessarun::puzzle {
namespace {

int distinct_turns_of(const Sides& sides) {
  if (turned(sides, 1) == sides) return 1;
  return turned(sides, 2) == sides ? 2 : 4;
}

}  // namespace

Inventory::Inventory(const Plan& plan) {
  std::map<Sides, int> kind_of_look;
  for (int piece = 0; piece < plan.puzzle.size.cells(); ++piece) {
    const Sides& sides = plan.puzzle.pieces[piece];
    const bool is_hinted = std::ranges::any_of(
        plan.hints, [=](const Hint& hint) { return hint.placement.piece == piece; });
    const bool merges = plan.method == Method::tuned && piece != plan.anchor && !is_hinted;
    const int new_kind = static_cast<int>(kinds_.size());
    const int kind =
        merges ? kind_of_look.try_emplace(smallest_turn(sides), new_kind).first->second : new_kind;
    if (kind == new_kind)
      kinds_.push_back({{}, merges || is_hinted ? distinct_turns_of(sides) : 4});
    kinds_[kind].pieces.push_back(static_cast<std::uint8_t>(piece));
    kind_of_piece_.push_back(kind);
    if (merges && kinds_[kind].distinct_turns < 4)
      symmetry_factors_.push_back(4 / kinds_[kind].distinct_turns);
  }
}

// NOLINTBEGIN(clang-analyzer-security.ArrayBound): it loses the size of a cpp_int's limbs.
std::string solution_count(const Plan& plan, std::uint64_t pictures) {
  const Inventory inventory(plan);
  boost::multiprecision::cpp_int count = pictures;
  for (const int factor : inventory.symmetry_factors()) count *= factor;
  for (const Kind& kind : inventory.kinds()) {
    for (std::size_t copies = 2; copies <= kind.pieces.size(); ++copies) count *= copies;
  }
  return count.str();
}
// NOLINTEND(clang-analyzer-security.ArrayBound)

}  // namespace tessarun::puzzle
