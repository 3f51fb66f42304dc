#pragma once

#include <filesystem>

#include "common/scene/scene.hpp"

namespace tessarun::scene {

/// The default scene of a glTF or GLB file. Throws InputError. Defined only if TESSARUN_HAS_GLTF
/// is.
[[nodiscard]] Scene read_gltf(const std::filesystem::path& path);

}  // namespace tessarun::scene
