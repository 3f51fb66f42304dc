#include "common/scene/files/formats.hpp"
#include "common/scene/files/gltf/nodes.hpp"
#include "common/scene/files/gltf/primitive.hpp"
#include "common/scene/files/scene_builder.hpp"

namespace tessarun::scene {
namespace gltf {
namespace {

void add_faces(const Document& document, const tinygltf::Primitive& source, const Transform& world,
               LitMesh& mesh) {
  if (!Primitive::has_positions(source) || !source.attributes.contains("COLOR_0")) {
    document.refuse("a baked mesh lacks its positions or colours");
  }
  const Primitive primitive(document, source);
  const Accessor colours(document, source.attributes.at("COLOR_0"), 3);
  if (mesh.faces.size() + primitive.triangle_count() > most_triangles)
    document.refuse("there are over 20 million triangles");
  for (std::size_t triangle = 0; triangle < primitive.triangle_count(); ++triangle) {
    const auto first = static_cast<std::uint32_t>(mesh.positions.size());
    mesh.faces.push_back({first, first + 1, first + 2});
    for (const Vector corner : primitive.corners(triangle))
      mesh.positions.push_back(world.of_point(corner));
    for (const std::size_t vertex : primitive.vertices(triangle)) {
      mesh.radiosity.push_back(colours.vector(vertex).as<float>() * mesh.white);
    }
  }
}

}  // namespace
}  // namespace gltf

std::optional<LitMesh> read_lit_gltf(const std::filesystem::path& path) {
  const gltf::Document document(path);
  const tinygltf::Model& model = document.model();
  if (model.asset.generator != "tessarun") return std::nullopt;
  LitMesh mesh;
  mesh.white = static_cast<float>(gltf::number_or(gltf::member(model.extras, "white"), 1));
  if (const auto& sky = gltf::member(model.extras, "sky"); sky.ArrayLen() == 3) {
    mesh.sky = Vector{gltf::number_or(sky.Get(0), 0), gltf::number_or(sky.Get(1), 0),
                      gltf::number_or(sky.Get(2), 0)}
                   .as<float>();
  }
  for (const gltf::PlacedNode& placed : placed_nodes(document)) {
    const int index = model.nodes[placed.index].mesh;
    if (index == -1) continue;
    for (const tinygltf::Primitive& primitive :
         document.item(model.meshes, index, "mesh").primitives) {
      gltf::add_faces(document, primitive, placed.world, mesh);
    }
  }
  return mesh;
}

}  // namespace tessarun::scene
