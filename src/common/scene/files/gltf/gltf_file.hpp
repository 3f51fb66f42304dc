#pragma once

// The glTF and GLB sides of scene_file.hpp. Each reads the file's default scene.

#include "common/scene/files/scene_file.hpp"

namespace tessarun::scene {

[[nodiscard]] Scene read_gltf(const std::filesystem::path& path, Stance stance);
[[nodiscard]] Rig read_gltf_rig(const std::filesystem::path& path, const std::string& animation);
[[nodiscard]] std::optional<LitMesh> read_lit_gltf(const std::filesystem::path& path);

}  // namespace tessarun::scene
