#pragma once

#include <filesystem>

#include "common/scene/lit_mesh.hpp"

namespace tessarun::scene {

/// Reads what write_ply() wrote, without checking the values. Throws InputError for any other PLY.
[[nodiscard]] LitMesh read_lit_ply(const std::filesystem::path& path);

}  // namespace tessarun::scene
