#pragma once

#include "common/scene/rules.hpp"
#include "common/scene/scene.hpp"

namespace tessarun::scene {

/// On entry, each triangle's material is an index of the scene's surfaces. Gives each the Material
/// of the texture under it, and cuts it where that varies much. A face keeps its Mapping only if
/// that says more than its Material. Throws InputError if a texture is damaged.
void sample_textures(Scene& scene, const Reading& reading);

}  // namespace tessarun::scene
