// Stands in for the readers in a build without tinygltf.

#ifndef TESSARUN_HAS_GLTF

#include "common/scene/files/formats.hpp"
#include "common/text/errors.hpp"

namespace tessarun::scene {
namespace {

[[noreturn]] void refuse(const std::filesystem::path& path) {
  throw InputError(
      path, "this build lacks glTF; install tinygltf and build again, or export the scene as OBJ");
}

}  // namespace

Scene read_gltf(const std::filesystem::path& path, const Reading& /*reading*/) { refuse(path); }

Rig read_gltf_rig(const std::filesystem::path& path, const std::string& /*animation*/) {
  refuse(path);
}

std::optional<LitMesh> read_lit_gltf(const std::filesystem::path& path) { refuse(path); }

}  // namespace tessarun::scene

#endif
