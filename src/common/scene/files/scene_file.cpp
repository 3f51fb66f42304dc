#include "common/scene/files/scene_file.hpp"

#include "common/base/errors.hpp"
#include "common/base/files.hpp"
#include "common/scene/files/gltf/gltf_file.hpp"
#include "common/scene/files/obj/obj_file.hpp"

namespace tessarun::scene {

Scene read_scene(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  if (extension == ".obj") return read_obj(path);
  if (extension == ".gltf" || extension == ".glb") {
#ifdef TESSARUN_HAS_GLTF
    return read_gltf(path);
#else
    throw InputError(path,
                     "this build lacks glTF; install tinygltf and build again, or export the scene "
                     "as OBJ");
#endif
  }
  throw InputError(path,
                   "a scene's name must end in .obj, .gltf or .glb; export it in one of those "
                   "formats");
}

}  // namespace tessarun::scene
