#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "common/scene/vector.hpp"

namespace tessarun::scene {

/// How far rounding may have moved these points. It grows with their distance from the origin.
[[nodiscard]] double rounding_error_of(std::span<const Vector> points);

struct Triangulation {
  std::vector<std::array<std::size_t, 3>> triangles;  ///< Indices of corners, wound as the polygon.
  bool crosses_itself = false;                        ///< If found to, the triangles are a guess.
};

/// Cuts a roughly planar polygon into triangles that cover it once. It may be concave, repeat
/// points, and reach holes through keyholes. Points along a straight side stay corners, so that no
/// T-junction opens. A polygon without area gives no triangles.
[[nodiscard]] Triangulation triangulate(std::span<const Vector> corners);

}  // namespace tessarun::scene
