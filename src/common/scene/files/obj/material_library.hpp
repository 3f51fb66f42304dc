#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/scene/files/obj/statements.hpp"
#include "common/scene/files/scene_builder.hpp"

namespace tessarun::scene {

/// The materials of an OBJ file. Each is checked, and joins the scene, when a face first uses it.
class MaterialLibrary {
 public:
  /// Reads the files that the `mtllib` statements name. Throws InputError if one is missing.
  MaterialLibrary(std::filesystem::path obj_file, const std::vector<Statement>& libraries,
                  SceneBuilder& builder);

  /// The index in the scene of the material that `usemtl` names. Nothing if it stands for none.
  /// Throws InputError if the material is unknown or has impossible values.
  [[nodiscard]] std::optional<std::uint32_t> use(const Statement& usemtl);

 private:
  struct Definition {
    std::filesystem::path file;
    std::vector<Statement> statements;
    std::optional<std::uint32_t> index;
  };

  void read_library(const std::filesystem::path& file);
  Surface surface_of(const std::string& name, const Definition& definition);
  /// From a `map_` statement, if there is one.
  Texture texture_of(const Statement* statement, const Definition& definition);

  std::filesystem::path obj_file_;
  SceneBuilder& builder_;
  std::map<std::string, Definition> definitions_;
  std::map<std::filesystem::path, std::shared_ptr<const ImageFile>> images_;
};

}  // namespace tessarun::scene
