#pragma once

#include <span>
#include <vector>

#include "common/radiosity/mesh/fans.hpp"
#include "common/radiosity/solution_stats.hpp"
#include "common/scene/lit_mesh.hpp"

namespace tessarun::radiosity {

struct NoisyLight {
  Rgb irradiance;
  float relative_variance = 0;
};

/// Averages each value with those of its neighbours that differ from it by no more than noise
/// explains, so that blotches go and shadow edges stay. `corners` has three indices to a face.
void denoise(std::vector<NoisyLight>& values, std::span<const std::uint32_t> corners,
             float tolerance);

/// The solution as a mesh with light at its vertices, smooth across all but creases and contacts.
[[nodiscard]] scene::LitMesh lit_mesh_of(const Model& model, const TracedScene& traced,
                                         const Solution& solution, const SolutionStats& stats,
                                         FanFinder& fan_finder, Threads& threads);

}  // namespace tessarun::radiosity
