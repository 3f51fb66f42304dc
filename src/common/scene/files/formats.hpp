#pragma once

// The readers behind scene_file.hpp, by format. Those for glTF read the file's default scene.

#include <filesystem>

#include "common/scene/files/scene_file.hpp"
#include "common/scene/lit_mesh.hpp"
#include "common/scene/scene.hpp"

namespace tessarun::scene {

[[nodiscard]] Scene read_gltf(const std::filesystem::path& path, const Reading& reading);
[[nodiscard]] Rig read_gltf_rig(const std::filesystem::path& path, const std::string& animation);
[[nodiscard]] std::optional<LitMesh> read_lit_gltf(const std::filesystem::path& path);

/// With the MTL files and textures that it names. Throws InputError.
[[nodiscard]] Scene read_obj(const std::filesystem::path& path, const Reading& reading);

/// Reads what write_ply() wrote, without checking the values. Throws InputError for any other PLY.
[[nodiscard]] LitMesh read_lit_ply(const std::filesystem::path& path);

}  // namespace tessarun::scene
