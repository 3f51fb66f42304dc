// Removes the T-junctions that are left where neighbours were split independently, which would show
// as cracks and as seams in the light. A leaf is split from the opposite corner to a point that
// lies inside its longest divided edge, and so are its parts, until no edge has a point inside. No
// point is added or moved, and the facets of a leaf cover it once.

#include "common/radiosity/mesh/conforming.hpp"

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
    parts = {{{{apex, from, *foot}, facet.leaf}, {{apex, *foot, to}, facet.leaf}}};
  }
  if (longest < 0) {
    facets.push_back(facet);
    return;
  }
  for (const Facet& part : parts) add_facet(points, part, facets);
}

void add_element(const ElementTree& tree, ElementId id, std::vector<Facet>& facets) {
  if (tree.is_leaf(id)) {
    add_facet(tree.points(), {tree[id].corners, id}, facets);
    return;
  }
  add_element(tree, tree.first_child(id), facets);
  add_element(tree, tree.first_child(id) + 1, facets);
}

}  // namespace

std::vector<Facet> conforming_facets(const ElementTree& tree) {
  std::vector<Facet> facets;
  for (ElementId id = 0; id < tree.size() && tree[id].patch == id; ++id)
    add_element(tree, id, facets);
  return facets;
}

}  // namespace tessarun::radiosity
