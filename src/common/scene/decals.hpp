#pragma once

#include "common/scene/materials/mapping.hpp"
#include "common/scene/ray_scene.hpp"

namespace tessarun::scene {

/// As a share of the scene's size. It clears the rounding of a ray from ten times that far off.
inline constexpr float lift_of_decals = 4e-5F;

/// Whether a face lies in another for which `is_ground` holds, as a decal does in a wall. A ray
/// that goes on through it would skip the other, so pictures must lift it off. Faces within `gap`
/// of each other coincide, and `corners_of` gives those of `rays`, which has no parts.
[[nodiscard]] bool is_decal(const RayScene& rays, const Corners32& face, float gap,
                            const auto& corners_of, const auto& is_ground) {
  const auto [a, b, c] = face;
  const Vector32 centre = (a + b + c) / 3;
  const Vector32 normal = unit(cross(b - a, c - a));
  bool is_found = false;
  for (const Vector32 corner : {centre, a, b, c}) {
    const Vector32 point = corner + (centre - corner) / 4;
    rays.visit_near(point, gap, [&](std::uint32_t other) {
      if (is_found || !is_ground(other)) return;
      const Corners32 ground = corners_of(other);
      const Vector32 its_normal = unit(cross(ground[1] - ground[0], ground[2] - ground[0]));
      is_found = std::abs(dot(normal, its_normal)) > 0.999F &&
                 std::abs(dot(point - ground[0], its_normal)) < gap &&
                 std::ranges::min(weights_at(
                     {ground[0].as<double>(), ground[1].as<double>(), ground[2].as<double>()},
                     point.as<double>())) > -1e-4;
    });
  }
  return is_found;
}

}  // namespace tessarun::scene
