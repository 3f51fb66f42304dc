#include "common/scene/files/scene_file.hpp"

#include "common/io/files.hpp"
#include "common/scene/files/formats.hpp"
#include "common/scene/files/scene_builder.hpp"
#include "common/text/errors.hpp"

namespace tessarun::scene {
namespace {

bool is_sound(const LitMesh& mesh) {
  const auto is_light = [](Rgb light) { return is_finite(light) && largest(-light) <= 0; };
  return !mesh.faces.empty() && std::isnormal(mesh.white) && mesh.white > 0 && is_light(mesh.sky) &&
         std::abs(length(mesh.up) - 1) < 1e-6 && std::ranges::all_of(mesh.radiosity, is_light) &&
         std::ranges::all_of(mesh.positions,
                             [](Vector at) { return length(at) < 2 * largest_coordinate; }) &&
         std::ranges::all_of(
             mesh.faces, [&](auto face) { return std::ranges::max(face) < mesh.positions.size(); });
}

}  // namespace

bool is_gltf(const std::filesystem::path& path) {
  return extension_of(path) == ".gltf" || extension_of(path) == ".glb";
}

Scene read_scene(const std::filesystem::path& path, const Reading& reading) {
  if (extension_of(path) == ".obj") return read_obj(path, reading);
  if (is_gltf(path)) return read_gltf(path, reading);
  throw InputError(
      path, "a scene's name must end in .obj, .gltf or .glb; export it in one of those formats");
}

Rig read_rig(const std::filesystem::path& path, const std::string& animation) {
  return is_gltf(path) ? read_gltf_rig(path, animation) : Rig{};
}

std::optional<LitMesh> read_lit_mesh(const std::filesystem::path& path) {
  std::optional<LitMesh> mesh;
  if (extension_of(path) == ".ply") mesh = read_lit_ply(path);
  if (extension_of(path) == ".glb") mesh = read_lit_gltf(path);
  if (mesh && !is_sound(*mesh))
    throw InputError(path, "a number or an index in it is out of range; bake it again");
  return mesh;
}

}  // namespace tessarun::scene
