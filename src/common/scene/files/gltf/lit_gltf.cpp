#include "common/scene/files/formats.hpp"
#include "common/scene/files/gltf/materials.hpp"
#include "common/scene/files/gltf/nodes.hpp"
#include "common/scene/files/gltf/primitive.hpp"
#include "common/scene/files/scene_builder.hpp"

namespace tessarun::scene {
namespace gltf {
namespace {

std::optional<Rgb> colour_in(const Value& array) {
  const std::vector<double> numbers = numbers_in(array);
  if (numbers.size() != 3) return std::nullopt;
  return Vector{numbers[0], numbers[1], numbers[2]}.as<float>();
}

/// The first material is for faces without paint.
std::vector<Surface> paints_of(const std::filesystem::path& path, const Document& document) {
  SceneBuilder builder(path, {});
  Materials materials(document, builder);
  std::vector<Surface> paints;
  for (int index = 1; index < std::ssize(document.model().materials); ++index) {
    const auto glass =
        colour_in(member(member(document.model().materials[index], "extras"), "transmittance"));
    paints.push_back(glass ? Surface{.glazing = 1, .transmittance = (Rgba{*glass} * Rgba{}).colour}
                           : builder.surface(materials.use(index, std::nullopt).surface));
  }
  return paints;
}

void add_faces(const Document& document, const spec::Primitive& source, const Transform& world,
               LitMesh& mesh) {
  if (!Primitive::has_positions(source) || !source.attributes.contains("COLOR_0")) {
    document.refuse("a baked mesh lacks its positions or colours");
  }
  const Primitive primitive(document, source);
  const Accessor lights(
      document, source.attributes.at(source.attributes.contains("_LIGHT") ? "_LIGHT" : "COLOR_0"),
      3);
  const std::optional<Accessor> places = primitive.attribute("TEXCOORD_0", 2);
  if (mesh.faces.size() + primitive.triangle_count() > most_triangles)
    document.refuse("there are over 20 million triangles");
  LitMesh::Style style;
  if (source.material > 0) {
    static_cast<void>(document.item(document.model().materials, source.material, "material"));
    style.paint = source.material - 1;
  }
  for (std::size_t triangle = 0; triangle < primitive.triangle_count(); ++triangle) {
    const auto first = static_cast<std::uint32_t>(mesh.positions.size());
    mesh.faces.push_back({first, first + 1, first + 2});
    mesh.styles.push_back(style);
    for (const Vector corner : primitive.corners(triangle))
      mesh.positions.push_back(world.of_point(corner));
    for (const std::size_t vertex : primitive.vertices(triangle)) {
      mesh.radiosity.push_back(lights.vector(vertex).as<float>() * mesh.white);
      if (mesh.paints.empty()) continue;
      mesh.paint_light.push_back(mesh.radiosity.back());
      mesh.places.push_back(places ? Place{static_cast<float>(places->number(vertex, 0)),
                                           static_cast<float>(places->number(vertex, 1))}
                                   : Place{});
    }
  }
}

}  // namespace
}  // namespace gltf

std::optional<LitMesh> read_lit_gltf(const std::filesystem::path& path) {
  const gltf::Document document(path);
  const gltf::spec::Model& model = document.model();
  if (model.generator != "tessarun") return std::nullopt;
  LitMesh mesh;
  mesh.white = static_cast<float>(gltf::number_or(gltf::member(model.extras, "white"), 1));
  mesh.sky = gltf::colour_in(gltf::member(model.extras, "sky")).value_or(Rgb{});
  mesh.paints = gltf::paints_of(path, document);
  for (const gltf::PlacedNode& placed : placed_nodes(document)) {
    const int index = model.nodes[placed.index].mesh;
    if (index == -1) continue;
    for (const gltf::spec::Primitive& primitive :
         document.item(model.meshes, index, "mesh").primitives) {
      gltf::add_faces(document, primitive, placed.world, mesh);
    }
  }
  return mesh;
}

}  // namespace tessarun::scene
