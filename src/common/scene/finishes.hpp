#pragma once

#include <map>

#include "common/scene/scene.hpp"

namespace tessarun::scene {

/// Measured values that replace a file's, by the name of the material.
struct Finishes {
  std::map<std::string, Rgb> reflectances;
  std::map<std::string, Rgb> transmittances;  ///< Each makes its material glass.
};

/// To a scene that was read for a bake. Throws InputError if it lacks one of the materials.
void apply(const Finishes& finishes, Scene& scene);

/// Its lamps, suns and emitting materials.
void switch_off_lights(Scene& scene);

}  // namespace tessarun::scene
