// Removes the T-junctions that are left where neighbours were split independently, which would show
// as cracks and as seams in the light. A leaf is split from the opposite corner to a point that
// lies inside its longest divided edge, and so are its parts, until no edge has a point inside. No
// point is added or moved, and the facets of a leaf cover it once.

#include "common/radiosity/mesh/conforming.hpp"

#include <numeric>

namespace tessarun::radiosity {
namespace {

void add_facet(const Points& points, const Facet& facet, std::vector<Facet>& facets) {
  std::array<Facet, 2> parts{};
  double longest = -1;
  for (int corner = 0; corner < 3; ++corner) {
    const PointId apex = facet.corners[corner];
    const PointId from = facet.corners[(corner + 1) % 3];
    const PointId to = facet.corners[(corner + 2) % 3];
    const std::optional<PointId> foot = points.inside(from, to);
    if (!foot || length(points[to] - points[from]) <= longest) continue;
    longest = length(points[to] - points[from]);
    parts = {{{{apex, from, *foot}, facet.leaf, facet.patch},
              {{apex, *foot, to}, facet.leaf, facet.patch}}};
  }
  if (longest < 0) {
    facets.push_back(facet);
    return;
  }
  for (const Facet& part : parts) add_facet(points, part, facets);
}

/// Depth first, so that neighbours in the list are mostly neighbours on the surface.
std::vector<ElementId> leaves_by_patch(const ElementTree& tree) {
  const std::span<const Branch> branches = tree.branches();
  std::vector<std::uint32_t> counts(tree.size(), 1);
  for (std::size_t index = branches.size(); index-- > 0;) {
    const auto [parent, child, share] = branches[index];
    counts[parent] = counts[child] + counts[child + 1];
  }
  std::vector<std::uint32_t> places(tree.size());
  std::exclusive_scan(counts.begin(), counts.end() - 2 * std::ssize(branches), places.begin(), 0U);
  for (const auto& [parent, child, share] : branches) {
    places[child] = places[parent];
    places[child + 1] = places[parent] + counts[child];
  }
  std::vector<ElementId> leaves(tree.leaf_count());
  for (const ElementId leaf : tree.leaves()) leaves[places[leaf]] = leaf;
  return leaves;
}

}  // namespace

std::vector<Facet> conforming_facets(const ElementTree& tree, Threads& threads) {
  const std::vector<ElementId> leaves = leaves_by_patch(tree);
  std::vector<Facet> facets;
  make_room(facets, leaves.size());
  threads.collect(leaves.size(), facets, [&](std::size_t index, auto& found) {
    const Element& element = tree[leaves[index]];
    add_facet(tree.points(), {element.corners, leaves[index], element.patch}, found);
  });
  return facets;
}

}  // namespace tessarun::radiosity
