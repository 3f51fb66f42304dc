#pragma once

#include <filesystem>

#include "common/scene/lit_mesh.hpp"
#include "common/scene/rig.hpp"
#include "common/scene/rules.hpp"
#include "common/scene/scene.hpp"

namespace tessarun::scene {

/// Reads OBJ, glTF or GLB, as docs/scenes.md describes. Throws InputError, naming the cause and the
/// remedy. The scene has at least one triangle, but may have no light.
[[nodiscard]] Scene read_scene(const std::filesystem::path& path, const Reading& reading = {});

/// By its name.
[[nodiscard]] bool is_gltf(const std::filesystem::path& path);

/// With the animation of this name or number, or with all at once if it is empty. The rig of a file
/// that is not glTF is empty. Throws InputError.
[[nodiscard]] Rig read_rig(const std::filesystem::path& path, const std::string& animation);

/// Nothing unless the file is a radiosity result, as PLY or GLB. It has a face, and no objects.
/// Throws InputError.
[[nodiscard]] std::optional<LitMesh> read_lit_mesh(const std::filesystem::path& path);

}  // namespace tessarun::scene
