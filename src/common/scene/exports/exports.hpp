#pragma once

#include <filesystem>
#include <string_view>

#include "common/scene/camera.hpp"
#include "common/scene/lit_mesh.hpp"
#include "common/system/isa.hpp"
#include "common/system/threads.hpp"

// The same arguments give the same bytes, on any threads. A file appears whole or not at all, and a
// failure to write it throws std::system_error.

namespace tessarun::scene {

/// In the scene's own coordinates, with the radiosity unclamped and without paints.
void write_ply(const std::filesystem::path& path, const LitMesh& mesh, Threads& threads);

/// Binary glTF, in metres and turned so that `up` is +Y. Its materials are unlit, and its vertex
/// colours clamp at `white`.
/// Throws InputError if the mesh exceeds the format's 4 GB.
void write_glb(const std::filesystem::path& path, const LitMesh& mesh);

/// False if the program was built without three.js.
[[nodiscard]] bool can_write_page();

/// One HTML file for walking through the mesh offline. Throws InputError unless can_write_page().
void write_page(const std::filesystem::path& path, const LitMesh& mesh, std::string_view title,
                const Camera& start);

/// A PNG in which the backs of faces are invisible. Requires a positive width and height.
void write_preview(const std::filesystem::path& path, const LitMesh& mesh, const Camera& camera,
                   int width, int height, Isa isa, Threads& threads);

/// The mesh's own white, unless that would leave the view far too dark or too bright.
[[nodiscard]] float white_for(const LitMesh& mesh, const Camera& camera, Isa isa);

/// A viewpoint, inside or outside, from which much of the lit mesh shows in a landscape picture.
[[nodiscard]] Camera overview_of(const LitMesh& mesh, Isa isa, Threads& threads);

}  // namespace tessarun::scene
