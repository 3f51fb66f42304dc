#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "common/scene/files/obj/statements.hpp"
#include "common/scene/files/scene_builder.hpp"

namespace tessarun::scene {

/// An OBJ file in the plain form that tinyobjloader reads faithfully. Left to itself, it takes bad
/// numbers for 0, splits names at spaces, and knows no continued lines.
struct ObjText {
  /// `v`, `f`, `o` and `usemtl` lines. Indices are positive and in range, and the name after `o`
  /// or `usemtl` is an index into `names`.
  std::string plain;
  std::vector<Statement> names;
  std::vector<Statement> libraries;
};

/// Throws InputError, naming the line, on a bad number or index.
[[nodiscard]] ObjText checked_obj_text(const std::filesystem::path& file, SceneBuilder& builder);

}  // namespace tessarun::scene
