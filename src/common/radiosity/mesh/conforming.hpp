#pragma once

#include "common/radiosity/gather/traced_scene.hpp"
#include "common/radiosity/mesh/element_tree.hpp"
#include "common/radiosity/solution.hpp"

namespace tessarun::radiosity {

/// A leaf, or a part of one.
struct Facet {
  std::array<PointId, 3> corners;
  ElementId leaf;
};

/// The leaves in the order of their patches, each divided at the points that its neighbours have
/// put on its edges, so that no T-junction is left.
[[nodiscard]] std::vector<Facet> conforming_facets(const ElementTree& tree);

/// A fan is the corners at one point whose light may be averaged, since no crease, wall or edge of
/// a cover lies between them.
struct Fans {
  std::vector<std::uint32_t> of_corner;  ///< By 3 * facet + 0, 1 or 2.
  std::uint32_t count = 0;
};

[[nodiscard]] Fans find_fans(const Model& model, const TracedScene& traced,
                             const Solution& solution, const std::vector<Facet>& facets);

}  // namespace tessarun::radiosity
