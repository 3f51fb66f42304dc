#pragma once

#include "common/scene/scene.hpp"

namespace tessarun::scene {

/// Takes out the faces of the objects named. Throws InputError if the scene lacks one of them.
void exclude(Scene& scene, const std::vector<std::string>& names);

}  // namespace tessarun::scene
