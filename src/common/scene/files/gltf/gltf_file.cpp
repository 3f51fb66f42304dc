#include "common/scene/files/formats.hpp"

#include <fmt/format.h>

#include <map>
#include <unordered_map>

#include "common/scene/files/gltf/document.hpp"
#include "common/scene/files/gltf/materials.hpp"
#include "common/scene/files/gltf/nodes.hpp"
#include "common/scene/files/gltf/primitive.hpp"
#include "common/scene/files/scene_builder.hpp"

namespace tessarun::scene {
namespace gltf {
namespace {

struct Mesh {
  std::vector<Primitive> primitives;     ///< Those with triangles.
  std::vector<std::uint32_t> materials;  ///< One for each, once the mesh has been placed.
  double triangle_count = 0;
};

class Assembler {
 public:
  explicit Assembler(const std::filesystem::path& path)
      : document_(path), builder_(path), materials_(document_, builder_) {}

  Scene assemble(Stance stance) && {
    if (stance == Stance::unfolded) document_.unfold_animated_nodes();
    const std::vector<PlacedNode> nodes = placed_nodes(document_);
    // A small file can ask for any number of triangles, so they are counted before any is made.
    double triangle_count = 0;
    for (const PlacedNode& placed : nodes) {
      const tinygltf::Node& node = document_.model().nodes[placed.index];
      if (node.mesh == -1) continue;
      triangle_count +=
          mesh_of(node).triangle_count * static_cast<double>(Instances(document_, node).size());
      builder_.require_room_for(triangle_count);
    }
    for (const PlacedNode& placed : nodes) {
      builder_.select_node(&placed - nodes.data());
      add_object(placed);
      add_light(document_, placed, builder_);
    }
    for (const std::filesystem::path& file : document_.side_files()) builder_.add_side_file(file);
    return std::move(builder_).finish();
  }

 private:
  Mesh& mesh_of(const tinygltf::Node& node) {
    const auto& source = document_.item(document_.model().meshes, node.mesh, "mesh");
    const auto [entry, is_new] = meshes_.try_emplace(node.mesh);
    Mesh& mesh = entry->second;
    if (!is_new) return mesh;
    for (const tinygltf::Primitive& part : source.primitives) {
      if (!Primitive::has_positions(part)) continue;
      const Primitive primitive(document_, part);
      if (primitive.triangle_count() == 0) continue;
      mesh.primitives.push_back(primitive);
      mesh.triangle_count += static_cast<double>(primitive.triangle_count());
    }
    return mesh;
  }

  std::string distinct_name(int index) {
    const tinygltf::Node& node = document_.model().nodes[index];
    std::string stem = node.name.empty() ? document_.model().meshes[node.mesh].name : node.name;
    if (stem.empty()) stem = fmt::format("node {}", index);
    std::string name = stem;
    while (!name_uses_.try_emplace(name, 1).second) {
      name = fmt::format("{}.{}", stem, ++name_uses_[stem]);
    }
    return name;
  }

  void add_object(const PlacedNode& placed) {
    const tinygltf::Node& node = document_.model().nodes[placed.index];
    if (node.mesh == -1) return;
    Mesh& mesh = mesh_of(node);
    if (mesh.primitives.empty()) return;
    const std::string name = distinct_name(placed.index);
    builder_.select_object(name);
    if (node.skin != -1 || !mesh.primitives.front().source().targets.empty()) {
      builder_.note("skins and morph targets stay in their rest pose, in", name);
    }
    if (mesh.materials.empty()) choose_materials(mesh, name);
    const Instances instances(document_, node);
    for (std::size_t instance = 0; instance < instances.size(); ++instance) {
      add_triangles(mesh, placed.world * instances[instance]);
    }
  }

  void choose_materials(Mesh& mesh, const std::string& object) {
    for (const Primitive& primitive : mesh.primitives) {
      const int material = primitive.source().material;
      const auto vertex_colour = primitive.mean_vertex_colour();
      if (vertex_colour) {
        builder_.note("vertex colours count as their mean, in", object);
      } else if (material == -1) {
        builder_.note("faces without a material are mid grey, in", object);
      }
      mesh.materials.push_back(materials_.use(material, vertex_colour));
    }
  }

  void add_triangles(const Mesh& mesh, const Transform& transform) {
    const bool mirrors = transform.mirrors();
    for (std::size_t part = 0; part < mesh.primitives.size(); ++part) {
      const Primitive& primitive = mesh.primitives[part];
      for (std::size_t triangle = 0; triangle < primitive.triangle_count(); ++triangle) {
        auto corners = primitive.corners(triangle);
        for (Vector& corner : corners) corner = transform.of_point(corner);
        if (mirrors) std::swap(corners[1], corners[2]);
        builder_.add_face(corners, mesh.materials[part]);
      }
    }
  }

  Document document_;
  SceneBuilder builder_;
  Materials materials_;
  std::map<int, Mesh> meshes_;
  std::unordered_map<std::string, int> name_uses_;
};

}  // namespace
}  // namespace gltf

Scene read_gltf(const std::filesystem::path& path, Stance stance) {
  return gltf::Assembler(path).assemble(stance);
}

}  // namespace tessarun::scene
