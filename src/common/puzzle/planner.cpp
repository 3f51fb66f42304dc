#include "common/puzzle/planner.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "common/puzzle/inventory.hpp"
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

Plan best_plan_with(const Puzzle& puzzle, Method method, int anchor, Choices choices,
                    int population, std::uint64_t seed) {
  const Inventory inventory(puzzle, anchor, method);
  Plan plan{puzzle, method, anchor, {}};
  for (std::vector<Tree>& trees : choices) {
    for (Tree& tree : trees) {
      tree.subtree_nodes =
          sample_subtree_nodes(puzzle, anchor, inventory, tree, population, KeyedRandom(seed));
    }
    plan.trees.push_back(
        std::ranges::min(trees, {}, [](const Tree& tree) { return tree.subtree_nodes[1]; }));
  }
  return plan;
}

}  // namespace

Plan make_plan(const Puzzle& puzzle, Method method, std::uint64_t seed) {
  const std::vector<int> anchors = distinct_corners(puzzle);
  const Choices choices = choices_for(puzzle, method);
  if (method == Method::reference) {
    return best_plan_with(puzzle, method, anchors.front(), choices, reference_population, seed);
  }

  const Plan pilot =
      best_plan_with(puzzle, method, anchors.front(), choices, pilot_population, seed);
  const double sampled_nodes =
      std::min(pilot.estimated_nodes() / searched_nodes_per_sampled_node, most_sampled_nodes);
  const auto trees = static_cast<double>(anchors.size() * choices.size() * choices.front().size());
  const auto population = static_cast<int>(std::clamp<double>(
      sampled_nodes / (trees * puzzle.size.cells()), pilot_population, largest_population));

  std::vector<Plan> plans;
  plans.reserve(anchors.size());
  for (const int anchor : anchors) {
    plans.push_back(best_plan_with(puzzle, method, anchor, choices, population, seed));
  }
  return std::ranges::min(plans, {}, &Plan::estimated_nodes);
}

}  // namespace tessarun::puzzle
