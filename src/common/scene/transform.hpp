#pragma once

#include <array>

#include "common/scene/vector.hpp"

namespace tessarun::scene {

/// An affine map.
struct Transform {
  std::array<Vector, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  Vector origin;

  [[nodiscard]] Vector of_direction(Vector direction) const {
    return axes[0] * direction.x + axes[1] * direction.y + axes[2] * direction.z;
  }
  [[nodiscard]] Vector of_point(Vector point) const { return of_direction(point) + origin; }
  [[nodiscard]] double determinant() const { return dot(cross(axes[0], axes[1]), axes[2]); }
  [[nodiscard]] bool mirrors() const { return determinant() < 0; }

  /// `inner` acts first.
  [[nodiscard]] Transform operator*(const Transform& inner) const {
    return {{of_direction(inner.axes[0]), of_direction(inner.axes[1]), of_direction(inner.axes[2])},
            of_point(inner.origin)};
  }

  /// What becomes of normals, but for their length. Requires a determinant other than 0.
  [[nodiscard]] Transform for_normals() const {
    const auto [x, y, z] = axes;
    const double volume = determinant();
    return {{cross(y, z) / volume, cross(z, x) / volume, cross(x, y) / volume}};
  }

  /// Likewise.
  [[nodiscard]] Transform inverse() const {
    const auto [x, y, z] = for_normals().axes;
    Transform back{{{{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}}}};
    back.origin = -back.of_direction(origin);
    return back;
  }
};

/// Scales, then rotates, then translates.
struct Pose {
  Vector translation;
  std::array<double, 4> rotation{0, 0, 0, 1};  ///< A quaternion, x y z w, of any length.
  Vector scale{1, 1, 1};

  [[nodiscard]] Transform transform() const {
    const Vector axis{rotation[0], rotation[1], rotation[2]};
    const double norm = dot(axis, axis) + rotation[3] * rotation[3];
    const auto rotated = [&](Vector vector) {
      if (norm == 0) return vector;
      return vector + cross(axis, cross(axis, vector) + vector * rotation[3]) * (2 / norm);
    };
    return {{rotated({scale.x, 0, 0}), rotated({0, scale.y, 0}), rotated({0, 0, scale.z})},
            translation};
  }
};

}  // namespace tessarun::scene
