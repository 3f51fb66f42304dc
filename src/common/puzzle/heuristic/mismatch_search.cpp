// Branch and bound over the cells after a prefix, in row order. Each pair of north and west colours
// has its moves sorted by the mismatches that they add, so a list is left at the first move that is
// too costly.
//
// Invariant: the mismatches on the path up to a cell were within its allowance when it was filled.

#include "common/puzzle/heuristic/mismatch_search.hpp"

#include <cmath>

namespace tessarun::puzzle::heuristic {
namespace {

constexpr std::uint8_t end_of_list = 255;
// The allowance starts this far from the prefix to the end, and grows ever faster.
constexpr double first_share = 0.3;
constexpr double growth_power = 1.8;
constexpr int forbidden = 9;

}  // namespace

MismatchSearch::MismatchSearch(const OrientedPuzzle& oriented, Path prefix, int most_mismatches,
                               KeyedRandom& random)
    : oriented_(oriented),
      first_depth_(static_cast<int>(prefix.size())),
      depth_(first_depth_),
      levels_(oriented.size.cells() + 1),
      path_(oriented.size.width),
      best_(std::move(prefix)) {
  for (const Move move : best_) is_used_[move.piece] = true;
  path_.insert(path_.end(), best_.begin(), best_.end());
  path_.resize(oriented.size.width + oriented.size.cells());
  for (int cell = first_depth_; cell < oriented.size.cells(); ++cell) {
    const auto [table, is_new] = tables_.try_emplace(oriented.constraints.key_of(cell));
    if (is_new) table->second = table_for(cell, random);
    levels_[cell].table = &table->second;
  }
  allow(most_mismatches);
  enter(depth_);
}

void MismatchSearch::allow(int most_mismatches) {
  const int cells = oriented_.size.cells();
  for (int cell = first_depth_; cell < cells; ++cell) {
    const double share = std::max(
        ((cell + 1.0 - first_depth_) / (cells - first_depth_) - first_share) / (1 - first_share),
        0.0);
    levels_[cell].allowance =
        std::min<int>(static_cast<int>(std::ceil(most_mismatches * std::pow(share, growth_power))),
                      end_of_list - 1);
  }
  if (most_mismatches < 0) depth_ = -1;
}

MismatchSearch::Table MismatchSearch::table_for(int cell, KeyedRandom& random) const {
  std::vector<Move> moves = oriented_.moves_for(cell);
  std::erase_if(moves, [this](Move move) { return is_used_[move.piece]; });
  shuffle(moves, random);
  // A hinted piece must lie there whatever it meets, and its neighbours have been charged for that.
  const bool is_fixed = oriented_.constraints.fixed_in(cell).has_value();
  const auto cost = [&](Colour shown, int wanted) {
    if (shown == wanted || is_fixed) return 0;
    const bool can_meet = shown != rim && wanted != rim &&
                          oriented_.is_frame_colour[shown] == oriented_.is_frame_colour[wanted];
    return can_meet ? 1 : forbidden;
  };
  const int most_at_once = cell + 1 == oriented_.size.cells() ? 2 : 1;
  Table table;
  for (int key = 0; key < oriented_.colours * oriented_.colours; ++key) {
    table.starts.push_back(static_cast<std::uint32_t>(table.options.size()));
    for (const Move move : moves) {
      const Sides sides = oriented_.sides_of(move);
      const int own =
          cost(sides[north], key / oriented_.colours) + cost(sides[west], key % oriented_.colours);
      if (own <= most_at_once)
        table.options.push_back(
            {move, static_cast<std::uint8_t>(own + oriented_.constraints.clashes(cell, sides))});
    }
    std::ranges::stable_sort(table.options.begin() + table.starts.back(), table.options.end(), {},
                             &Option::mismatches);
    table.options.push_back({{}, end_of_list});
  }
  return table;
}

void MismatchSearch::enter(int cell) {
  Level& level = levels_[cell];
  level.next =
      &level.table->options[level.table->starts[path_[cell].south * oriented_.colours +
                                                path_[oriented_.size.width + cell - 1].east]];
}

std::uint64_t MismatchSearch::advance(std::uint64_t budget) {
  const int cells = oriented_.size.cells();
  Move* const placed = &path_[oriented_.size.width];
  std::uint64_t nodes = 0;
  int depth = depth_;
  while (nodes < budget && depth >= first_depth_) {
    Level& level = levels_[depth];
    const int room = level.allowance - level.mismatches;
    const Option* option = level.next;
    while (option->mismatches <= room && is_used_[option->move.piece]) ++option;
    if (option->mismatches > room) {
      if (--depth >= first_depth_) is_used_[placed[depth].piece] = false;
      continue;
    }
    ++nodes;
    level.next = option + 1;
    placed[depth] = option->move;
    const int mismatches = level.mismatches + option->mismatches;
    if (depth + 1 == cells || depth >= std::ssize(best_)) best_.assign(placed, placed + depth + 1);
    if (depth + 1 == cells) {
      depth_ = depth;
      allow(mismatches - 1);
      return nodes;
    }
    is_used_[option->move.piece] = true;
    levels_[++depth].mismatches = mismatches;
    enter(depth);
  }
  depth_ = depth;
  return nodes;
}

}  // namespace tessarun::puzzle::heuristic
