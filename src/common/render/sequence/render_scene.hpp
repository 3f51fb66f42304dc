#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "common/render/geometry.hpp"
#include "common/scene/lit_mesh.hpp"
#include "common/scene/rig.hpp"
#include "common/scene/rules.hpp"
#include "common/scene/scene.hpp"

namespace tessarun::render {

inline constexpr std::string_view pillars_name = "builtin:pillars";

/// A scene that is ready to be filmed. All but its geometry is in the file's own coordinates.
struct RenderScene {
  Geometry geometry;
  Vector centre;
  double scale = 1;  ///< The length that is 1 in unit space.
  Vector up{0, 1, 0};
  Rgb sky;
  float white = 0;  ///< Of a baked scene.

  scene::Rig rig;
  std::vector<scene::Transform> rest_inverses;  ///< By node.
  std::vector<std::size_t> part_nodes;
  std::vector<scene::Lamp> lamps;
  std::vector<std::size_t> lamp_nodes;
  std::vector<scene::Sun> suns;
  std::vector<std::size_t> sun_nodes;
  std::vector<std::filesystem::path> side_files;
  std::vector<std::string> notes;
  std::vector<std::string> warnings;

  [[nodiscard]] Vector to_unit_space(Vector point) const { return (point - centre) / scale; }
  [[nodiscard]] scene::Transform in_unit_space(const scene::Transform& move) const;
  /// By node, from where it rests.
  [[nodiscard]] std::vector<scene::Transform> moves_at(double time) const;
  [[nodiscard]] bool has_lights() const { return !lamps.empty() || !suns.empty(); }
};

/// What becomes of gentle edges between faces to which the file gives no normals.
enum class Edges : std::uint8_t { smoothed, sharp };

/// Throws InputError if no face is left, or a texture is damaged.
[[nodiscard]] RenderScene render_scene_of(scene::Scene scene, scene::Rig rig = {},
                                          Edges edges = Edges::smoothed);
[[nodiscard]] RenderScene render_scene_of(const scene::LitMesh& mesh);

/// A scene file, a radiosity result or `pillars_name`. Throws InputError.
[[nodiscard]] RenderScene read_render_scene(const std::filesystem::path& path,
                                            const std::string& animation,
                                            const std::vector<std::string>& excluded = {},
                                            scene::Rules rules = scene::Rules::current,
                                            double unit_metres = 1);

/// A court of about 100,000 triangles under the open sky, some parts far more detailed than others.
[[nodiscard]] scene::Scene pillars();

}  // namespace tessarun::render
