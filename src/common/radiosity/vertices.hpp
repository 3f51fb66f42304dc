#pragma once

#include "common/radiosity/gather/traced_scene.hpp"
#include "common/radiosity/solution_stats.hpp"
#include "common/scene/lit_mesh.hpp"

namespace tessarun::radiosity {

/// The solution as a mesh with light at its vertices, smooth across all but creases and contacts.
[[nodiscard]] scene::LitMesh lit_mesh_of(const Model& model, const TracedScene& traced,
                                         const Solution& solution, const SolutionStats& stats);

}  // namespace tessarun::radiosity
