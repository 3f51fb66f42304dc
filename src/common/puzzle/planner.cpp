#include "common/puzzle/planner.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "common/puzzle/orders.hpp"
#include "common/puzzle/sampling.hpp"

namespace tessarun::puzzle {
namespace {

constexpr int pilot_population = 64;
constexpr int reference_population = 4096;
// A sampled node takes as long as about 50 searched ones, so this spends 1% of the search.
constexpr double searched_nodes_per_sampled_node = 5000;
constexpr double most_sampled_nodes = 2e6;
constexpr double largest_population = 1500;

/// One piece of each look that fits a corner.
std::vector<int> distinct_corners(const Puzzle& puzzle) {
  std::set<Sides> looks;
  std::vector<int> corners;
  for (int piece = 0; piece < puzzle.size.cells(); ++piece) {
    if (puzzle.is_corner(piece) && looks.insert(smallest_turn(puzzle.pieces[piece])).second) {
      corners.push_back(piece);
    }
  }
  return corners;
}

/// For each tree that the plan needs, the candidates for it.
using Choices = std::vector<std::vector<Tree>>;

Choices choices_for(const Puzzle& puzzle, Method method) {
  std::vector<Size> sizes{puzzle.size};
  // The half turn swaps a strip's only two corners, so it needs no second tree either.
  if (puzzle.size.width != puzzle.size.height && !puzzle.size.is_strip()) {
    sizes.push_back(puzzle.size.transposed());
  }
  Choices choices;
  for (const Size size : sizes) {
    auto& trees = choices.emplace_back();
    for (Order& order : method == Method::tuned ? promising_orders(puzzle, size)
                                                : std::vector<Order>{short_side_scan(size)}) {
      trees.push_back({size, std::move(order), {}});
    }
  }
  return choices;
}

/// With hints, the board may be begun from any corner.
Choices hinted_choices_for(const Puzzle& puzzle, Method method) {
  if (method == Method::reference) return {{{puzzle.size, short_side_scan(puzzle.size), {}}}};
  std::vector<Tree> trees;
  for (int turns = 0; turns < 4; ++turns) {
    const Size size = turns % 2 == 0 ? puzzle.size : puzzle.size.transposed();
    std::vector<Order> orders = promising_orders(puzzle, size);
    if (std::ranges::count(orders, short_side_scan(size)) == 0)
      orders.push_back(short_side_scan(size));
    for (Order& order : orders) trees.push_back({size, std::move(order), {}, turns});
  }
  return {trees};
}

Plan with_best_trees(Plan plan, Choices choices, int population, std::uint64_t seed) {
  for (std::vector<Tree>& trees : choices) {
    for (Tree& tree : trees)
      tree.subtree_nodes = sample_tree_of(plan, tree, population, KeyedRandom(seed)).subtree_nodes;
    plan.trees.push_back(std::ranges::min(trees, {}, &Tree::estimated_nodes));
  }
  return plan;
}

}  // namespace

Plan make_plan(const Puzzle& puzzle, Method method, std::uint64_t seed, const Hints& hints) {
  const std::vector<int> anchors =
      hints.empty() ? distinct_corners(puzzle) : std::vector{Plan::no_anchor};
  const Choices choices =
      hints.empty() ? choices_for(puzzle, method) : hinted_choices_for(puzzle, method);
  const auto best_with = [&](int anchor, int population) {
    return with_best_trees({puzzle, method, anchor, {}, hints}, choices, population, seed);
  };
  if (method == Method::reference) return best_with(anchors.front(), reference_population);

  const double sampled_nodes =
      std::min(best_with(anchors.front(), pilot_population).estimated_nodes() /
                   searched_nodes_per_sampled_node,
               most_sampled_nodes);
  const auto trees = static_cast<double>(anchors.size() * choices.size() * choices.front().size());
  // Most of a small sample would die at the hints.
  const int smallest_population = hints.empty() ? pilot_population : 8 * pilot_population;
  const auto population = static_cast<int>(std::clamp<double>(
      sampled_nodes / (trees * puzzle.size.cells()), smallest_population, largest_population));

  std::vector<Plan> plans;
  plans.reserve(anchors.size());
  for (const int anchor : anchors) plans.push_back(best_with(anchor, population));
  return std::ranges::min(plans, {}, &Plan::estimated_nodes);
}

}  // namespace tessarun::puzzle
