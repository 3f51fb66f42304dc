#pragma once

#include "common/radiosity/problem.hpp"
#include "common/scene/ray_scene.hpp"

namespace tessarun::radiosity {

/// Longer than any ray that stays in the scene.
inline constexpr float far_away = 1e30F;

/// Where a shadow ray along `to_lamp` ends: short of a face that the lamp is mounted on.
[[nodiscard]] inline float lamp_ray_end(Vector32 to_lamp) {
  return std::max(0.0F, 1 - 20 * ray_gap / length(to_lamp));
}

/// A problem that is ready for rays.
class TracedScene {
 public:
  explicit TracedScene(Problem problem);

  [[nodiscard]] const Problem& problem() const { return problem_; }
  /// Its triangles are the patches, shifted.
  [[nodiscard]] const scene::RayScene& opaque() const { return opaque_; }
  [[nodiscard]] bool has_panes() const { return !problem_.panes.empty(); }

  /// The share of light that passes the panes between `origin` and `origin + direction * end`.
  [[nodiscard]] float transmittance(Vector32 origin, Vector32 direction, float end) const;

  /// What a ray that leaves the scene brings back.
  [[nodiscard]] Rgb sky_towards(Vector32 direction) const {
    return dot(direction, problem_.up) > 0 ? problem_.sky : Rgb{};
  }

 private:
  Problem problem_;
  scene::RayScene opaque_;
  scene::RayScene panes_;
};

}  // namespace tessarun::radiosity
