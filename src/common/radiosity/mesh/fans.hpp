#pragma once

#include "common/radiosity/gather/traced_scene.hpp"
#include "common/radiosity/mesh/conforming.hpp"
#include "common/radiosity/solution.hpp"

namespace tessarun::radiosity {

/// A fan is the corners at one point whose light may be averaged, since no crease, wall or edge of
/// a cover lies between them. Fans are numbered in the order in which they first occur.
struct Fans {
  std::vector<std::uint32_t> of_corner;       ///< By 3 * facet + 0, 1 or 2.
  std::vector<std::uint32_t> first_of_chunk;  ///< The first that a chunk of facets could add.
  std::uint32_t count = 0;

  /// Adds the three values of `parts_of(facet)` to the `sums` of its corners' fans, in an order
  /// that does not depend on the threads. Each chunk adds to the fans that first occur in it, and
  /// leaves the rest until all have done so.
  template <class Sum>
  void add_up(std::vector<Sum>& sums, Threads& threads, const auto& parts_of) const {
    std::vector<std::pair<std::uint32_t, Sum>> late;
    threads.collect(of_corner.size() / 3, late, [&](std::size_t facet, auto& left) {
      const std::array<Sum, 3> parts = parts_of(facet);
      const std::uint32_t first_own = first_of_chunk[facet / Threads::chunk_size];
      for (std::size_t corner = 0; corner < 3; ++corner) {
        const std::uint32_t fan = of_corner[3 * facet + corner];
        if (fan >= first_own) {
          sums[fan] += parts[corner];
        } else {
          left.emplace_back(fan, parts[corner]);
        }
      }
    });
    for (const auto& [fan, part] : late) sums[fan] += part;
  }
};

/// Its construction needs only the final mesh, and can be done while the final light is gathered.
class FanFinder {
 public:
  /// The solution's tree must not change from here on.
  FanFinder(const Model& model, const TracedScene& traced, const Solution& solution,
            std::span<const Facet> facets, Threads& threads);

  /// Looks for the end of a shade at some more seams, so that find() need not if the light steps
  /// there. It seldom does, so this is for a rank with nothing else to do. Returns whether any are
  /// left.
  bool speculate();

  /// For the solution's light as it is now, and the same however far speculate() has come.
  [[nodiscard]] Fans find(Threads& threads) &&;

 private:
  [[nodiscard]] PointId point_at(std::uint32_t corner) const {
    return facets_[corner / 3].corners[corner % 3];
  }
  [[nodiscard]] std::uint32_t patch_at(std::uint32_t corner) const {
    return facets_[corner / 3].patch;
  }
  /// Among edges with their earlier ends, which all have one later end.
  void find_seams(std::vector<std::pair<PointId, std::uint32_t>>& edges);
  [[nodiscard]] bool ends_shade(std::uint32_t seam) const;
  [[nodiscard]] bool light_steps_at(std::uint32_t seam) const;
  void join_across(std::uint32_t seam);

  const Model& model_;
  const TracedScene& traced_;
  const Solution& solution_;
  std::span<const Facet> facets_;
  /// By edge, the same one of a later facet, if neither a crease nor a wall parts them. An edge is
  /// named by the corner where it starts.
  std::vector<std::uint32_t> seams_;
  /// By corner, an earlier one of its fan, or itself. This is a union-find forest.
  std::vector<std::uint32_t> leads_;
  // The seams before this edge are joined, but for those where a shade ends.
  std::uint32_t speculated_ = 0;
  std::vector<std::uint32_t> shade_ends_;
};

}  // namespace tessarun::radiosity
