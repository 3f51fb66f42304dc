// Estimates the size of a search tree from the product of its branching factors (Knuth, 1975). In
// place of one random path, a population of nodes goes down together: all their children are
// listed, which gives the depth's mean branching, and systematic sampling thins those back to the
// population. Every child has the same chance to survive, so the estimate is unbiased.

#include <algorithm>

#include "common/puzzle/walker.hpp"
#include "common/system/contract.hpp"

namespace tessarun::puzzle {
namespace {

struct Child {
  int parent;
  Placement placement;
};

// Keeps sums of many subtrees finite on boards whose trees outgrow a double.
constexpr double most_nodes = 1e280;

/// Evenly spaced picks spread over the parents, which varies less than independent draws.
void thin_out(std::vector<Child>& children, int population, KeyedRandom& random) {
  const double spacing = std::max(1.0, static_cast<double>(children.size()) / population);
  const double offset = random.unit();
  std::size_t kept = 0;
  for (;; ++kept) {
    const auto index = static_cast<std::size_t>((static_cast<double>(kept) + offset) * spacing);
    if (index >= children.size()) break;
    children[kept] = children[index];
  }
  children.resize(kept);
}

std::vector<std::vector<Placement>> paths_through(
    const std::vector<std::vector<Child>>& generations) {
  std::vector<std::vector<Placement>> paths(generations.back().size(),
                                            std::vector<Placement>(generations.size()));
  for (std::size_t leaf = 0; leaf < paths.size(); ++leaf) {
    for (std::size_t depth = generations.size(), node = leaf; depth-- > 0;
         node = generations[depth][node].parent) {
      paths[leaf][depth] = generations[depth][node].placement;
    }
  }
  return paths;
}

}  // namespace

Sample sample_tree_of(const Plan& plan, const Tree& tree, int population, KeyedRandom random,
                      int path_depth) {
  TESSARUN_EXPECTS(population >= 1);
  const Walker walker(plan, tree);
  const int cells = tree.size.cells();
  std::vector<double> branching(cells, 0.0);
  std::vector<Position> positions{walker.start()};
  std::vector<Position> next_positions;
  std::vector<Child> children;
  std::vector<std::vector<Child>> generations;
  Sample sample{std::vector<double>(cells + 1, 1.0), {}, 1};
  for (int depth = 0; depth < cells && !positions.empty(); ++depth) {
    children.clear();
    for (int parent = 0; parent < std::ssize(positions); ++parent) {
      walker.for_each_move(positions[parent], depth, [&](Placement placement) {
        children.push_back({parent, placement});
      });
    }
    branching[depth] = static_cast<double>(children.size()) / static_cast<double>(positions.size());
    if (depth > 0) thin_out(children, population, random);
    next_positions.clear();
    for (const auto& [parent, placement] : children)
      walker.place(next_positions.emplace_back(positions[parent]), depth, placement);
    positions.swap(next_positions);

    if (depth >= path_depth) continue;
    generations.push_back(children);
    sample.nodes_at_depth = std::min(most_nodes, sample.nodes_at_depth * branching[depth]);
    if (depth + 1 == path_depth) sample.paths = paths_through(generations);
  }
  for (int depth = cells - 1; depth >= 0; --depth) {
    sample.subtree_nodes[depth] =
        std::min(most_nodes, 1 + branching[depth] * sample.subtree_nodes[depth + 1]);
  }
  return sample;
}

}  // namespace tessarun::puzzle
