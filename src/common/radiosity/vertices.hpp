#pragma once

#include "common/radiosity/gather/stage.hpp"
#include "common/radiosity/survey.hpp"
#include "common/scene/lit_mesh.hpp"

namespace tessarun::radiosity {

/// The solution as a mesh with light at its vertices, smooth across all but creases and contacts.
[[nodiscard]] scene::LitMesh lit_mesh_of(const Model& model, const Stage& stage,
                                         const Solution& solution, const Survey& survey);

}  // namespace tessarun::radiosity
