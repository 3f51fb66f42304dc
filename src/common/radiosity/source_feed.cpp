#include "common/radiosity/source_feed.hpp"

#include <limits>

namespace tessarun::radiosity {

SourceChanges SourceFeed::changes_in(const Model& model, const Solution& solution) {
  const ElementTree& tree = solution.tree;
  SourceChanges changes;
  changes.new_reaches.reserve(tree.size() - known_);
  changes.reflected.reserve(tree.size());
  for (ElementId id = 0; id < tree.size(); ++id) {
    const bool is_leaf = tree.is_leaf(id);
    if (is_leaf) changes.reflected.push_back(solution.reflected(model, id));
    if (id < known_ && tree.first_child(id) < known_) continue;
    // Within half its size a leaf is near; an ancestor must be at most half as large as the ray.
    const float reach = tree[id].is_divided != 0 ? std::numeric_limits<float>::max()
                                                 : tree[id].longest_edge * (is_leaf ? 0.4F : 1.5F);
    if (id >= known_) changes.new_reaches.push_back(reach);
    if (!is_leaf) changes.splits.push_back({id, tree.forks()[id], reach});
  }
  known_ = tree.size();
  return changes;
}

}  // namespace tessarun::radiosity
