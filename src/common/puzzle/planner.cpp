// Chooses the anchor and the fill orders whose search trees are smallest. Each distinct corner
// piece, paired with each order that orders.cpp finds promising, is a candidate, and sampling.cpp
// estimates its size. A pilot sample sets the population, so that planning costs about 1% of the
// search. All candidates draw the same random numbers, so the plan depends on the problem and the
// seed alone, and not on who samples what.

#include "common/puzzle/planner.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "common/puzzle/walker.hpp"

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

}  // namespace

std::vector<Planner::Candidate> Planner::candidates_for(const Problem& problem) {
  const auto& [puzzle, method, seed, hints] = problem;
  std::vector<int> anchors =
      hints.empty() ? distinct_corners(puzzle) : std::vector{Plan::no_anchor};
  if (method == Method::reference) anchors.resize(1);
  const Choices choices =
      hints.empty() ? choices_for(puzzle, method) : hinted_choices_for(puzzle, method);
  std::vector<Candidate> candidates;
  for (const int anchor : anchors) {
    for (std::size_t slot = 0; slot < choices.size(); ++slot) {
      for (const Tree& tree : choices[slot]) candidates.push_back({anchor, slot, tree});
    }
  }
  return candidates;
}

Plan Planner::empty_plan(int anchor) const {
  return {.puzzle = problem_.puzzle,
          .method = problem_.method,
          .anchor = anchor,
          .hints = problem_.hints};
}

std::vector<Planner::Task> Planner::tasks() const {
  const auto sampling = [this](const auto& is_wanted, int population) {
    std::vector<Task> tasks;
    for (std::size_t index = 0; index < candidates_.size(); ++index) {
      if (is_wanted(candidates_[index])) tasks.push_back({index, population});
    }
    return tasks;
  };
  const auto has_first_anchor = [this](const Candidate& candidate) {
    return candidate.anchor == candidates_.front().anchor;
  };
  if (problem_.method == Method::reference) return sampling(has_first_anchor, reference_population);

  const Plan pilot = best_plan({}, sampling(has_first_anchor, pilot_population));
  const double sampled_nodes =
      std::min(pilot.estimated_nodes() / searched_nodes_per_sampled_node, most_sampled_nodes);
  const auto per_anchor = std::ranges::count_if(candidates_, has_first_anchor);
  const auto per_slot = std::ranges::count_if(candidates_, [&](const Candidate& candidate) {
    return has_first_anchor(candidate) && candidate.slot == 0;
  });
  const std::size_t anchors = candidates_.size() / per_anchor;
  const auto trees = static_cast<double>(anchors * pilot.trees.size() * per_slot);
  // Most of a small sample would die at the hints.
  const int smallest_population = problem_.hints.empty() ? pilot_population : 8 * pilot_population;
  const auto population =
      static_cast<int>(std::clamp<double>(sampled_nodes / (trees * problem_.puzzle.size.cells()),
                                          smallest_population, largest_population));
  return sampling([](const Candidate&) { return true; }, population);
}

bool Planner::advance(const Task& task, Result& result, std::uint64_t /*budget*/) const {
  const Candidate& candidate = candidates_[task.candidate];
  result[task.candidate] = sample_tree_of(empty_plan(candidate.anchor), candidate.tree,
                                          task.population, KeyedRandom(problem_.seed))
                               .subtree_nodes;
  return true;
}

Plan Planner::best_plan(Result sampled, const std::vector<Task>& remaining) const {
  for (const Task& task : remaining) advance(task, sampled, 1);
  std::vector<Plan> plans;
  for (auto& [index, subtree_nodes] : sampled) {
    auto [anchor, slot, tree] = candidates_[index];
    tree.subtree_nodes = std::move(subtree_nodes);
    if (plans.empty() || plans.back().anchor != anchor) plans.push_back(empty_plan(anchor));
    std::vector<Tree>& trees = plans.back().trees;
    if (slot == trees.size()) {
      trees.push_back(std::move(tree));
    } else if (tree.estimated_nodes() < trees[slot].estimated_nodes()) {
      trees[slot] = std::move(tree);
    }
  }
  return std::ranges::min(plans, {}, &Plan::estimated_nodes);
}

Plan make_plan(const Puzzle& puzzle, Method method, std::uint64_t seed, const Hints& hints) {
  const Planner planner({.puzzle = puzzle, .method = method, .seed = seed, .hints = hints});
  return planner.best_plan({}, planner.tasks());
}

}  // namespace tessarun::puzzle
