#pragma once

#include "common/render/sequence/scene_probe.hpp"
#include "common/render/view.hpp"

namespace tessarun::render {

/// Coloured lights that wander near a scene's surfaces, half in clusters. One in four is a spot.
class ProceduralLights {
 public:
  ProceduralLights() = default;
  /// They are bright enough for most lit surfaces to stay under `white`.
  ProceduralLights(const SceneProbe& probe, int count, std::uint64_t seed, float white);

  void add_lights(double seconds, std::vector<Light>& lights) const;

 private:
  struct MovingLight {
    Light light;  ///< At the centre of its wanderings.
    Vector32 sway;
    Vector turns_per_second;
    Vector phase;
  };

  std::vector<MovingLight> lights_;
};

}  // namespace tessarun::render
