#include "common/render/sequence/render_scene.hpp"

#include <fmt/core.h>

#include <tuple>
#include <utility>

#include "common/scene/files/scene_file.hpp"
#include "common/text/errors.hpp"

namespace tessarun::render {
namespace {

constexpr float crease_cosine = 0.82F;  // 35 degrees.
// Smoothing is quadratic in the faces at a vertex.
constexpr std::size_t most_faces_to_smooth = 256;

void fit_unit_space(const scene::Bounds& bounds, RenderScene& render_scene) {
  render_scene.centre = bounds.centre();
  render_scene.scale =
      bounds.diagonal() > 0 ? std::exp2(std::ceil(std::log2(bounds.diagonal()))) : 1;
}

/// Returns null for a face that is too small for single precision.
Facet* add_face(const std::array<Vector, 3>& corners, RenderScene& render_scene) {
  const std::array placed{render_scene.to_unit_space(corners[0]),
                          render_scene.to_unit_space(corners[1]),
                          render_scene.to_unit_space(corners[2])};
  const Vector span = cross(placed[1] - placed[0], placed[2] - placed[0]);
  if (length(span) < 1e-24) return nullptr;
  const Vector32 normal = unit(span).as<float>();
  render_scene.geometry.triangles.push_back(
      {placed[0].as<float>(), placed[1].as<float>(), placed[2].as<float>()});
  return &render_scene.geometry.facets.emplace_back(
      Facet{{normal, normal, normal}, normal, static_cast<float>(length(span) / 2)});
}

/// A corner of a face, with its face's normal times its angle.
struct Corner {
  std::tuple<std::uint32_t, float, float, float> part_and_place;
  std::uint32_t number;
  Vector32 pull;
};

std::vector<Corner> corners_by_place(const Geometry& geometry) {
  std::vector<Corner> corners;
  corners.reserve(3 * geometry.triangles.size());
  for (std::uint32_t number = 0; number < 3 * geometry.triangles.size(); ++number) {
    const scene::Corners32& face = geometry.triangles[number / 3];
    const Facet& facet = geometry.facets[number / 3];
    const Vector32 at = face[number % 3];
    const float angle =
        std::atan2(2 * facet.area, dot(face[(number + 1) % 3] - at, face[(number + 2) % 3] - at));
    corners.push_back({{facet.part, at.x, at.y, at.z}, number, facet.normal * angle});
  }
  std::ranges::stable_sort(corners, {}, &Corner::part_and_place);
  return corners;
}

void smooth_normals(Geometry& geometry) {
  const std::vector<Corner> corners = corners_by_place(geometry);
  for (auto first = corners.begin(); first != corners.end();) {
    const auto end = std::find_if(first, corners.end(), [&](const Corner& corner) {
      return corner.part_and_place != first->part_and_place;
    });
    const std::span fan(std::exchange(first, end), end);
    if (fan.size() > most_faces_to_smooth) continue;
    for (const Corner& corner : fan) {
      Facet& facet = geometry.facets[corner.number / 3];
      Vector32 total = facet.normal * 1e-6F;
      for (const Corner& other : fan) {
        if (dot(geometry.facets[other.number / 3].normal, facet.normal) > crease_cosine)
          total += other.pull;
      }
      facet.at_corners[corner.number % 3] = unit(total);
    }
  }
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

RenderScene render_scene_of(scene::Scene scene, scene::Rig rig) {
  RenderScene render_scene{.rig = std::move(rig),
                           .lamps = std::move(scene.lamps),
                           .lamp_nodes = std::move(scene.lamp_nodes),
                           .suns = std::move(scene.suns),
                           .sun_nodes = std::move(scene.sun_nodes),
                           .side_files = std::move(scene.side_files),
                           .notes = std::move(scene.notes),
                           .warnings = std::move(scene.warnings)};
  std::erase_if(scene.triangles, [&](const scene::Triangle& face) {
    return !scene.materials[face.material].is_drawn();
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
  std::ranges::stable_sort(scene.triangles, {},
                           [&](const scene::Triangle& face) { return parts[face.object]; });
  for (const scene::Triangle& face : scene.triangles) {
    geometry.part_starts.resize(parts[face.object],
                                static_cast<std::uint32_t>(geometry.facets.size()));
    if (Facet* facet = add_face(face.corners, render_scene)) {
      facet->material = face.material;
      facet->part = parts[face.object];
    }
  }
  geometry.part_starts.resize(render_scene.part_nodes.size(),
                              static_cast<std::uint32_t>(geometry.facets.size()));
  if (geometry.facets.empty()) throw InputError("it has no opaque face to draw");
  for (const scene::Material& material : scene.materials)
    geometry.materials.push_back(
        {material.reflectance,
         material.is_drawn() ? material.emission * material.drawn_share() : Rgb{}});
  smooth_normals(geometry);
  return render_scene;
}

RenderScene render_scene_of(const scene::LitMesh& mesh) {
  RenderScene render_scene{.geometry = {.materials = {{}}, .is_baked = true},
                           .up = mesh.up,
                           .sky = mesh.sky,
                           .white = mesh.white};
  fit_unit_space(scene::bounds_of(mesh.positions), render_scene);
  for (const auto [a, b, c] : mesh.faces) {
    if (Facet* facet =
            add_face({mesh.positions[a], mesh.positions[b], mesh.positions[c]}, render_scene)) {
      facet->at_corners = {mesh.radiosity[a], mesh.radiosity[b], mesh.radiosity[c]};
    }
  }
  if (render_scene.geometry.facets.empty()) throw InputError("it has no face to draw");
  return render_scene;
}

RenderScene read_render_scene(const std::filesystem::path& path, const std::string& animation,
                              const std::vector<std::string>& excluded, scene::Rules rules) {
  if (path == pillars_name && !excluded.empty())
    throw InputError(path, "it is all one object, so --exclude cannot apply");
  if (path == pillars_name) return render_scene_of(pillars());
  if (path.string().starts_with("builtin:")) {
    throw InputError(path, fmt::format("the one built-in scene is {}", pillars_name));
  }
  const std::optional<scene::LitMesh> baked = scene::read_lit_mesh(path);
  // Cuts would show in the smoothed normals.
  const scene::Reading reading{
      .rules = rules, .stance = scene::Stance::unfolded, .cuts_by_colour = false};
  scene::Scene scene = baked ? scene::Scene{} : scene::read_scene(path, reading);
  scene::Rig rig = baked ? scene::Rig{} : scene::read_rig(path, animation);
  try {
    if (baked && !excluded.empty())
      throw InputError("its light is baked; give --exclude to radiosity solve instead");
    exclude(scene, excluded);
    return baked ? render_scene_of(*baked) : render_scene_of(std::move(scene), std::move(rig));
  } catch (const InputError& error) {
    throw InputError(path, error.what());
  }
}

}  // namespace tessarun::render
