#pragma once

#include <array>

#include "common/scene/lit_mesh.hpp"

namespace tessarun::scene {

/// The origin alone, for a mesh without vertices.
[[nodiscard]] Bounds bounds_of(const LitMesh& mesh);

[[nodiscard]] inline std::array<Vector, 3> corners_of(const LitMesh& mesh, LitMesh::Face face) {
  return {mesh.positions[face[0]], mesh.positions[face[1]], mesh.positions[face[2]]};
}

/// Whether rounding to floats moves no vertex by more than a millionth of the mesh's size, or a
/// hundredth of the size of one of its faces.
[[nodiscard]] bool fits_floats(const LitMesh& mesh);

/// Turns `point` by the right angles that take the axis `up` to +Y. Exact.
[[nodiscard]] Vector upright(Vector point, Vector up);

}  // namespace tessarun::scene
