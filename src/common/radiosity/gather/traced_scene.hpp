#pragma once

#include <numbers>

#include "common/math/random.hpp"
#include "common/radiosity/problem.hpp"
#include "common/scene/ray_scene.hpp"

namespace tessarun::radiosity {

/// Longer than any ray that stays in the scene.
inline constexpr float far_away = 1e30F;

/// Where a shadow ray along `to_lamp` ends: short of a face that the lamp is mounted on.
[[nodiscard]] inline float lamp_ray_end(Vector32 to_lamp) {
  return std::max(0.0F, 1 - 20 * ray_gap / length(to_lamp));
}

/// A direction above a surface. For uniform arguments it is as likely as its cosine with the
/// normal.
[[nodiscard]] inline Vector32 cosine_direction(Vector32 normal, float radius_squared, float angle) {
  const Vector32 tangent = tangent_of(normal);
  const Vector32 sideways = tangent * std::cos(angle) + cross(normal, tangent) * std::sin(angle);
  return sideways * std::sqrt(radius_squared) + normal * std::sqrt(1 - radius_squared);
}

[[nodiscard]] inline Vector32 cosine_direction(Vector32 normal, KeyedRandom& random) {
  const auto radius_squared = static_cast<float>(random.unit());
  return cosine_direction(normal, radius_squared,
                          static_cast<float>(2 * std::numbers::pi * random.unit()));
}

/// For a ray that may meet a face with holes.
[[nodiscard]] inline std::uint32_t ray_id(KeyedRandom& random) {
  return static_cast<std::uint32_t>(random.next());
}

/// A problem that is ready for rays.
class TracedScene {
 public:
  explicit TracedScene(Problem problem,
                       scene::RayScene::Build build = scene::RayScene::Build::quick);

  [[nodiscard]] const Problem& problem() const { return problem_; }
  /// Its triangles are the patches, shifted.
  [[nodiscard]] const scene::RayScene& opaque() const { return opaque_; }
  [[nodiscard]] bool has_panes() const { return !problem_.panes.empty(); }

  struct Passage {
    Rgb share{1, 1, 1};  ///< Of the light that gets through.
    std::uint32_t first_pane = scene::no_triangle;
    float distance = 0;  ///< To that.
  };

  /// Through the panes between `origin` and `origin + direction * end`.
  [[nodiscard]] Passage passage(Vector32 origin, Vector32 direction, float end) const;
  [[nodiscard]] Rgb transmittance(Vector32 origin, Vector32 direction, float end) const {
    return passage(origin, direction, end).share;
  }

  /// What a ray that leaves the scene along this unit vector brings back.
  [[nodiscard]] Rgb sky_towards(Vector32 direction) const {
    const float height = dot(direction, problem_.up);
    if (height <= 0) return problem_.ground;
    return problem_.sky * problem_.sky_shape.at(height, dot(direction, problem_.sky_sun));
  }

 private:
  Problem problem_;
  scene::RayScene opaque_;
  scene::RayScene panes_;
  scene::BasicBounds<float> around_panes_;
};

}  // namespace tessarun::radiosity
