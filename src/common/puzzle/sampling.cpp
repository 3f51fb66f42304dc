#include "common/puzzle/sampling.hpp"

#include <algorithm>

#include "common/puzzle/walker.hpp"

namespace tessarun::puzzle {
namespace {

struct Child {
  int parent;
  Placement placement;
};

// Keeps sums of many subtrees finite on boards whose trees outgrow a double.
constexpr double most_nodes = 1e280;

}  // namespace

std::vector<double> sample_subtree_nodes(const Puzzle& puzzle, int anchor,
                                         const Inventory& inventory, const Tree& tree,
                                         int population, KeyedRandom random) {
  const Walker walker(puzzle, inventory, tree);
  const int cells = tree.size.cells();
  std::vector<Position> sample{walker.start()};
  walker.place(sample.front(), 0, anchor_placement(puzzle, anchor, tree));

  std::vector<double> branching(cells, 0.0);
  branching[0] = 1;
  std::vector<Child> children;
  std::vector<Position> next_sample;
  for (int depth = 1; depth < cells && !sample.empty(); ++depth) {
    children.clear();
    for (int parent = 0; parent < std::ssize(sample); ++parent) {
      walker.for_each_move(sample[parent], depth, [&](Placement placement) {
        children.push_back({parent, placement});
      });
    }
    branching[depth] = static_cast<double>(children.size()) / static_cast<double>(sample.size());

    // Evenly spaced picks spread over the parents, which varies less than independent draws.
    const double spacing = std::max(1.0, static_cast<double>(children.size()) / population);
    const double offset = random.unit();
    next_sample.clear();
    for (int pick = 0;; ++pick) {
      const auto index = static_cast<std::size_t>((pick + offset) * spacing);
      if (index >= children.size()) break;
      next_sample.push_back(sample[children[index].parent]);
      walker.place(next_sample.back(), depth, children[index].placement);
    }
    sample.swap(next_sample);
  }

  std::vector<double> subtree_nodes(cells + 1, 1.0);
  for (int depth = cells - 1; depth >= 0; --depth) {
    subtree_nodes[depth] = std::min(most_nodes, 1 + branching[depth] * subtree_nodes[depth + 1]);
  }
  return subtree_nodes;
}

}  // namespace tessarun::puzzle
