#pragma once

#include <filesystem>

#include "common/scene/scene.hpp"

namespace tessarun::scene {

/// Reads OBJ, glTF or GLB, as docs/scenes.md describes. Throws InputError, naming the cause and the
/// remedy. The scene has at least one triangle, but may have no light.
[[nodiscard]] Scene read_scene(const std::filesystem::path& path);

}  // namespace tessarun::scene
