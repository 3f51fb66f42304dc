#include "common/scene/exports/placement.hpp"

#include <algorithm>
#include <limits>

namespace tessarun::scene {
namespace {

double rounding_within(const Bounds& bounds) {
  return largest(highest_of(bounds.high, -bounds.low)) * std::numeric_limits<float>::epsilon() / 2;
}

}  // namespace

Bounds bounds_of(const LitMesh& mesh) {
  return mesh.positions.empty() ? Bounds{{}, {}} : bounds_of(mesh.positions);
}

bool fits_floats(const LitMesh& mesh) {
  const Bounds whole = bounds_of(mesh);
  if (rounding_within(whole) > 1e-6 * whole.diagonal()) return false;
  const double surely_large = 100 * rounding_within(whole);
  return std::ranges::none_of(mesh.faces, [&](LitMesh::Face face) {
    const Vector edge = mesh.positions[face[1]] - mesh.positions[face[0]];
    if (dot(edge, edge) > 3 * surely_large * surely_large) return false;
    const Bounds bounds = bounds_of(corners_of(mesh, face));
    const double size = largest(bounds.high - bounds.low);
    return size > 0 && rounding_within(bounds) > 1e-2 * size;
  });
}

Vector upright(Vector point, Vector up) {
  if (up.z != 0) return {point.x, point.z * up.z, -point.y * up.z};
  if (up.x != 0) return {-point.y * up.x, point.x * up.x, point.z};
  return {point.x, point.y * up.y, point.z * up.y};
}

}  // namespace tessarun::scene
