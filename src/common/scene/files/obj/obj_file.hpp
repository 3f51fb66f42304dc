#pragma once

#include <filesystem>

#include "common/scene/scene.hpp"

namespace tessarun::scene {

/// With the MTL files and textures that it names. Throws InputError.
[[nodiscard]] Scene read_obj(const std::filesystem::path& path);

}  // namespace tessarun::scene
