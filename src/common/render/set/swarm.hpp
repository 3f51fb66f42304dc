#pragma once

#include "common/render/set/scout.hpp"
#include "common/render/view.hpp"

namespace tessarun::render {

/// Coloured lights that wander near a set's surfaces, half of them in crowds. One in four is a
/// spot.
class Swarm {
 public:
  Swarm() = default;
  /// They are bright enough for most lit surfaces to stay under `white`.
  Swarm(const Scout& scout, int count, std::uint64_t seed, float white);

  void add_lights(double seconds, std::vector<Light>& lights) const;

 private:
  struct Firefly {
    Light light;  ///< At the centre of its wanderings.
    Vector32 sway;
    Vector turns_per_second;
    Vector phase;
  };

  std::vector<Firefly> fireflies_;
};

}  // namespace tessarun::render
