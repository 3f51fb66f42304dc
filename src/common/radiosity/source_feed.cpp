#include "common/radiosity/source_feed.hpp"

#include <limits>

namespace tessarun::radiosity {
namespace {

// In an element's longest edges: within this a leaf is near, and beyond it an ancestor is small.
constexpr float reach_of_leaf = 0.4F;
constexpr float reach_of_ancestor = 1.5F;

}  // namespace

SourceChanges SourceFeed::changes_in(const Model& model, const Solution& solution, Sight sight,
                                     Threads& threads) {
  const ElementTree& tree = solution.tree;
  SourceChanges changes;
  changes.new_reaches.reserve(tree.size() - known_);
  for (ElementId id = known_; id < tree.size(); ++id)
    changes.new_reaches.push_back(tree[id].longest_edge * reach_of_leaf);
  const std::span<const Branch> branches = tree.branches(std::exchange(known_, tree.size()));
  threads.tabulate(branches.size(), changes.splits, [&](std::size_t index) -> SourceChanges::Split {
    const Fork& fork = tree.forks()[branches[index].parent];
    return {branches[index].parent, {fork.per_u, fork.per_v, fork.offset}};
  });
  if (sight == Sight::none) {
    threads.tabulate(branches.size(), changes.split_reaches, [&](std::size_t index) {
      const Element& parent = tree[branches[index].parent];
      return parent.is_divided != 0 ? std::numeric_limits<float>::max()
                                    : parent.longest_edge * reach_of_ancestor;
    });
    return changes;
  }

  const std::vector<ElementId> leaves = tree.leaves();
  const auto light = [&](std::size_t index) { return solution.reflected(model, leaves[index]); };
  if (sight == Sight::exact) {
    threads.tabulate(leaves.size(), changes.reflected, light);
  } else {
    threads.tabulate(leaves.size(), changes.roughly_reflected,
                     [&](std::size_t index) { return ShortRgb::of(quad_of(light(index))); });
  }
  return changes;
}

}  // namespace tessarun::radiosity
