#pragma once

#include "common/render/sequence/render_scene.hpp"
#include "common/scene/framing.hpp"

namespace tessarun::render {

/// Looks round a scene, in unit space, for places to put cameras and lights. It always casts
/// portable rays, so that the choices do not depend on the instruction set.
class SceneProbe {
 public:
  struct Hit {
    double distance = HUGE_VAL;
    bool is_back = false;
  };

  explicit SceneProbe(const RenderScene& scene);

  /// The box in which the detail is.
  [[nodiscard]] const scene::Room& room() const { return room_; }
  [[nodiscard]] double size() const { return 2 * length(room_.half_size); }
  [[nodiscard]] bool is_indoors() const { return is_indoors_; }
  [[nodiscard]] const scene::RayScene& rays() const { return rays_; }

  /// `direction` is a unit vector.
  [[nodiscard]] Hit cast(Vector from, Vector direction) const;
  [[nodiscard]] bool is_clear(Vector from, Vector to) const;

 private:
  const Geometry& geometry_;
  scene::RayScene rays_;
  scene::Room room_;
  bool is_indoors_;
};

}  // namespace tessarun::render
