#include "common/render/sequence/render_scene.hpp"

#include <fmt/core.h>

#include <utility>

#include "common/render/sequence/facets.hpp"
#include "common/scene/files/scene_file.hpp"
#include "common/text/errors.hpp"

namespace tessarun::render {
namespace {

void fit_unit_space(const scene::Bounds& bounds, RenderScene& render_scene) {
  render_scene.centre = bounds.centre();
  render_scene.scale =
      bounds.diagonal() > 0 ? std::exp2(std::ceil(std::log2(bounds.diagonal()))) : 1;
}

/// Makes a part of each object that can move, and returns each object's.
std::vector<std::uint32_t> assign_parts(const scene::Scene& scene, RenderScene& render_scene) {
  const std::vector<bool> moves = render_scene.rig.moving_nodes();
  std::vector<std::uint32_t> parts(scene.objects.size());
  for (std::size_t object = 0; !moves.empty() && object < parts.size(); ++object) {
    if (!moves[scene.object_nodes[object]]) continue;
    render_scene.part_nodes.push_back(scene.object_nodes[object]);
    parts[object] = static_cast<std::uint32_t>(render_scene.part_nodes.size());
  }
  return parts;
}

}  // namespace

std::vector<scene::Transform> RenderScene::moves_at(double time) const {
  std::vector<scene::Transform> moves = rig.worlds_at(time);
  for (std::size_t node = 0; node < moves.size(); ++node)
    moves[node] = moves[node] * rest_inverses[node];
  return moves;
}

scene::Transform RenderScene::in_unit_space(const scene::Transform& move) const {
  return {move.axes, to_unit_space(move.of_point(centre))};
}

RenderScene render_scene_of(scene::Scene scene, scene::Rig rig, Edges edges) {
  RenderScene render_scene{.rig = std::move(rig),
                           .lamps = std::move(scene.lamps),
                           .lamp_nodes = std::move(scene.lamp_nodes),
                           .suns = std::move(scene.suns),
                           .sun_nodes = std::move(scene.sun_nodes),
                           .side_files = std::move(scene.side_files),
                           .notes = std::move(scene.notes),
                           .warnings = std::move(scene.warnings)};
  std::erase_if(scene.triangles, [&](const scene::Triangle& face) {
    const scene::Material& material = scene.materials[face.material];
    return face.mapping == scene::no_mapping && material.coverage + material.glazing == 0;
  });
  scene::Bounds bounds;
  for (const scene::Triangle& face : scene.triangles) {
    for (const Vector& corner : face.corners) bounds.include(corner);
  }
  fit_unit_space(bounds, render_scene);

  for (const scene::Transform& world : render_scene.rig.worlds_at(std::nullopt)) {
    render_scene.rest_inverses.push_back(world.determinant() == 0 ? scene::Transform{}
                                                                  : world.inverse());
  }
  Geometry& geometry = render_scene.geometry;
  const std::vector<std::uint32_t> parts = assign_parts(scene, render_scene);
  geometry.triangles.reserve(scene.triangles.size());
  geometry.facets.reserve(scene.triangles.size());
  if (!render_scene.part_nodes.empty())
    std::ranges::stable_sort(scene.triangles, {},
                             [&](const scene::Triangle& face) { return parts[face.object]; });
  FacetBuilder builder(render_scene, std::move(scene.surfaces));
  for (const scene::Triangle& face : scene.triangles) {
    geometry.part_starts.resize(parts[face.object],
                                static_cast<std::uint32_t>(geometry.facets.size()));
    builder.add(face, scene, parts[face.object]);
  }
  geometry.part_starts.resize(render_scene.part_nodes.size(),
                              static_cast<std::uint32_t>(geometry.facets.size()));
  if (geometry.facets.empty()) throw InputError("it has no face to draw");
  for (const scene::Material& material : scene.materials)
    geometry.materials.push_back(
        {material.reflectance,
         material.is_drawn() ? material.emission * material.drawn_share() : Rgb{}});
  builder.finish(edges, scene.unit_metres);
  return render_scene;
}

RenderScene render_scene_of(const scene::LitMesh& mesh) {
  RenderScene render_scene{.geometry = {.materials = {{}}, .is_baked = true},
                           .up = mesh.up,
                           .sky = mesh.sky,
                           .white = mesh.white};
  fit_unit_space(scene::bounds_of(mesh.positions), render_scene);
  FacetBuilder builder(render_scene, mesh.paints);
  for (std::size_t face = 0; face < mesh.faces.size(); ++face) builder.add(mesh, face);
  builder.finish(Edges::sharp, 1);
  if (render_scene.geometry.facets.empty()) throw InputError("it has no face to draw");
  return render_scene;
}

RenderScene read_render_scene(const std::filesystem::path& path, const std::string& animation,
                              const std::vector<std::string>& excluded, scene::Rules rules,
                              double unit_metres) {
  if (path == pillars_name && !excluded.empty())
    throw InputError(path, "it is all one object, so --exclude cannot apply");
  if (path == pillars_name) return render_scene_of(pillars());
  if (path.string().starts_with("builtin:")) {
    throw InputError(path, fmt::format("the one built-in scene is {}", pillars_name));
  }
  std::optional<scene::LitMesh> baked = scene::read_lit_mesh(path);
  // A GLB is written in metres, whatever the unit of its scene.
  if (baked && scene::is_gltf(path)) {
    for (Vector& position : baked->positions) position = position / unit_metres;
  }
  const scene::Reading reading{
      .rules = rules, .stance = scene::Stance::unfolded, .purpose = scene::Purpose::film};
  scene::Scene scene = baked ? scene::Scene{} : scene::read_scene(path, reading);
  scene::Rig rig = baked ? scene::Rig{} : scene::read_rig(path, animation);
  try {
    if (baked && !excluded.empty())
      throw InputError("its light is baked; give --exclude to radiosity solve instead");
    exclude(scene, excluded);
    if (baked) return render_scene_of(*baked);
    set_unit(scene, unit_metres);
    const bool is_first = rules == scene::Rules::first;
    std::erase_if(scene.triangles, [&](const scene::Triangle& face) {
      return is_first && !scene.materials[face.material].is_drawn();
    });
    // glTF says that faces without normals are flat.
    return render_scene_of(std::move(scene), std::move(rig),
                           scene::is_gltf(path) && !is_first ? Edges::sharp : Edges::smoothed);
  } catch (const InputError& error) {
    throw InputError(path, error.what());
  }
}

}  // namespace tessarun::render
