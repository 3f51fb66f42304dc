#include "common/scene/files/scene_file.hpp"

#include "common/base/errors.hpp"
#include "common/base/text.hpp"
#include "common/scene/files/obj/obj_file.hpp"

namespace tessarun::scene {

Scene read_scene(const std::filesystem::path& path) {
  const std::string extension = lower_case(path.extension().string());
  if (extension == ".obj") return read_obj(path);
  throw InputError(path,
                   "a scene's name must end in .obj, .gltf or .glb; export it in one of those "
                   "formats");
}

}  // namespace tessarun::scene
