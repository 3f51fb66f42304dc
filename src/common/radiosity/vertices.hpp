#pragma once

#include "common/radiosity/denoise.hpp"
#include "common/radiosity/solution_stats.hpp"
#include "common/scene/lit_mesh.hpp"

namespace tessarun::radiosity {

/// Makes of the solution a mesh with light at its vertices, smooth across all but creases and
/// contacts. Most of that needs only the final tree, which must not change from here on.
class Vertices {
 public:
  Vertices(const Model& model, const TracedScene& traced, const Solution& solution,
           Threads& threads)
      : model_(model), traced_(traced), solution_(solution), threads_(threads) {}

  /// Does a step of what needs no light. Returns whether any is left.
  bool work_ahead();

  /// After all those steps: see FanFinder::speculate().
  bool speculate() { return fan_finder_.value().speculate(); }

  /// For the solution's light as it is now.
  [[nodiscard]] scene::LitMesh lit_mesh(const SolutionStats& stats) &&;

 private:
  /// How a leaf's linear fit bears on the fan at one corner of a facet.
  struct Bearing {
    float weight;                   ///< For a single sample.
    std::array<float, 2> per_tilt;  ///< How far the fit lies above the mean there.
  };

  [[nodiscard]] std::array<Bearing, 3> bearings_of(const Facet& facet) const;
  void find_lifted();
  [[nodiscard]] std::vector<NoisyLight> light_by_fan(const SolutionStats& stats,
                                                     const Fans& fans) const;
  [[nodiscard]] std::vector<bool> patches_to_write(const SolutionStats& stats) const;

  const Model& model_;
  const TracedScene& traced_;
  const Solution& solution_;
  Threads& threads_;
  std::vector<Facet> facets_;
  std::optional<FanFinder> fan_finder_;
  // By facet.
  std::vector<std::array<Bearing, 3>> bearings_;
  std::vector<std::uint8_t> is_lifted_;
};

}  // namespace tessarun::radiosity
