#include "common/radiosity/mesh_builder.hpp"

namespace tessarun::radiosity {
namespace {

// Enough for a 24-bit depth buffer to tell two faces apart across the scene.
constexpr double lift_of_overlays = 1e-4;

}  // namespace

MeshBuilder::MeshBuilder(const Model& model, const Solution& solution,
                         std::span<const NoisyLight> light_by_fan, std::size_t facets,
                         scene::LitMesh& mesh)
    : model_(model),
      solution_(solution),
      light_(light_by_fan),
      mesh_(mesh),
      painter_(model, mesh),
      latest_(light_by_fan.size()) {
  const std::size_t vertices = light_by_fan.size() * 9 / 8;
  mesh.faces.reserve(facets);
  mesh.styles.reserve(facets);
  mesh.positions.reserve(vertices);
  mesh.radiosity.reserve(vertices);
  mesh.illuminance.reserve(vertices);
  mesh.places.reserve(vertices);
  mesh.paint_light.reserve(vertices);
}

void MeshBuilder::take_coat(const Facet& facet) {
  const scene::Triangle& face = model_.triangles[facet.patch];
  is_mapped_ = face.mapping != scene::no_mapping;
  coat_ = painter_.coat_of(facet.patch,
                           is_mapped_ ? solution_.illuminations[facet.leaf].irradiance : Rgb{});
  style_ = {.paint = coat_.paint,
            .is_back = model_.is_back(facet.patch),
            .is_faint = !model_.problem.material_of(facet.patch).is_drawn()};
  if (face.object != look_key_[0]) mesh_.objects.push_back({model_.objects[face.object]});
  const std::array key{face.object, face.material, coat_.paint};
  if (std::exchange(look_key_, key) != key)
    look_ = looks_.try_emplace(key, looks_.size()).first->second;
}

void MeshBuilder::add(const Facet& facet, std::span<const std::uint32_t, 3> fans, bool is_lifted) {
  // Only a mapped face's coat depends on its light.
  if (facet.patch != coat_.patch || is_mapped_) take_coat(facet);
  const Vector lift =
      is_lifted ? unit(model_.triangles[facet.patch].span()) * lift_of_overlays : Vector{};
  scene::LitMesh::Face face;
  for (std::size_t corner = 0; corner < 3; ++corner) {
    const Vertex& latest = latest_[fans[corner]];
    face[corner] = latest.look == look_ && !is_mapped_
                       ? latest.index
                       : vertex_at(facet.corners[corner], lift, fans[corner]);
  }
  mesh_.faces.push_back(face);
  mesh_.styles.push_back(style_);
  ++mesh_.objects.back().face_count;
}

std::uint32_t MeshBuilder::vertex_at(PointId point, Vector lift, std::uint32_t fan) {
  const Vector position = model_.to_scene_space(solution_.tree.points()[point] + lift);
  const Rgb irradiance = light_[fan].irradiance;
  const Painter::PaintedPoint painted = painter_.at(coat_, position, irradiance);
  Vertex& vertex = latest_[fan];
  const auto is_near = [](float a, float b) { return std::abs(a - b) < 1e-5F; };
  if (vertex.look == look_ &&
      std::ranges::equal(mesh_.places[vertex.index], painted.place, is_near))
    return vertex.index;
  vertex = {static_cast<std::uint32_t>(mesh_.positions.size()), look_};
  const scene::Material& material = model_.problem.material_of(coat_.patch);
  mesh_.positions.push_back(position);
  mesh_.radiosity.push_back((material.emission + material.reflectance * irradiance) *
                            material.drawn_share());
  mesh_.illuminance.push_back(sum(material.reflectance) > 0 ? luminance(irradiance)
                                                            : scene::LitMesh::not_measured);
  mesh_.places.push_back(painted.place);
  mesh_.paint_light.push_back(painted.light);
  return vertex.index;
}

void MeshBuilder::finish() {
  if (std::ranges::all_of(mesh_.styles, &scene::LitMesh::Style::is_faint)) {
    for (scene::LitMesh::Style& style : mesh_.styles) style.is_faint = false;
  }
  painter_.add_glass();
  if (!mesh_.paints.empty()) return;
  mesh_.radiosity = std::exchange(mesh_.paint_light, {});
  mesh_.places = {};
}

}  // namespace tessarun::radiosity
