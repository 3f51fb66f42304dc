#pragma once

#include "common/radiosity/mesh/element_tree.hpp"
#include "common/system/threads.hpp"

namespace tessarun::radiosity {

/// A leaf, or a part of one.
struct Facet {
  std::array<PointId, 3> corners;
  ElementId leaf;
  std::uint32_t patch;
};

/// The leaves in the order of their patches, each divided at the points that its neighbours have
/// put on its edges, so that no T-junction is left.
[[nodiscard]] std::vector<Facet> conforming_facets(const ElementTree& tree, Threads& threads);

}  // namespace tessarun::radiosity
