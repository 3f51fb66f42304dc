#pragma once

#include "common/math/buckets.hpp"
#include "common/radiosity/gather/traced_scene.hpp"
#include "common/radiosity/mesh/conforming.hpp"
#include "common/radiosity/solution.hpp"
#include "common/system/threads.hpp"

namespace tessarun::radiosity {

/// A fan is the corners at one point whose light may be averaged, since no crease, wall or edge of
/// a cover lies between them.
struct Fans {
  std::vector<std::uint32_t> of_corner;  ///< By 3 * facet + 0, 1 or 2.
  std::uint32_t count = 0;
};

/// Most of its work needs only the final mesh, and can be done while the final light is gathered.
class FanFinder {
 public:
  /// The solution's tree must not change from here on.
  FanFinder(const Model& model, const TracedScene& traced, const Solution& solution);

  /// Does a millisecond or so of that work. Returns whether any is left.
  bool work_ahead();

  [[nodiscard]] const std::vector<Facet>& facets() const { return facets_; }
  /// For the solution's light as it is now.
  [[nodiscard]] Fans finish(Threads& threads);

 private:
  [[nodiscard]] PointId point_at(std::uint32_t corner) const {
    return facets_[corner / 3].corners[corner % 3];
  }
  [[nodiscard]] std::uint32_t patch_at(std::uint32_t corner) const {
    return solution_.tree[facets_[corner / 3].leaf].patch;
  }
  /// For the edges whose later end is one of these points.
  void find_seams(std::size_t first_point, std::size_t end_point);

  const Model& model_;
  const TracedScene& traced_;
  const Solution& solution_;
  std::vector<Facet> facets_;
  /// Each is named by the corner where it starts, and listed under its later end.
  Buckets edges_;
  /// By edge, the same one of a neighbour, if neither a crease nor a wall parts them.
  std::vector<std::uint32_t> seams_;
  std::size_t points_done_ = 0;
};

}  // namespace tessarun::radiosity
