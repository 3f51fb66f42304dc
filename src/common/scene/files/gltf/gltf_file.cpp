#include "common/scene/files/formats.hpp"

#include <fmt/format.h>

#include <map>
#include <unordered_map>

#include "common/scene/files/gltf/deformation.hpp"
#include "common/scene/files/gltf/document.hpp"
#include "common/scene/files/gltf/materials.hpp"
#include "common/scene/files/gltf/nodes.hpp"
#include "common/scene/files/gltf/primitive.hpp"
#include "common/scene/files/scene_builder.hpp"

namespace tessarun::scene {
namespace gltf {
namespace {

struct Mesh {
  std::vector<Primitive> primitives;      ///< Those with triangles.
  std::vector<Materials::Use> materials;  ///< One for each, once the mesh has been placed.
  double triangle_count = 0;
};

class Assembler {
 public:
  Assembler(const std::filesystem::path& path, const Reading& reading)
      : document_(path, reading.rules), builder_(path, reading), materials_(document_, builder_) {}

  Scene assemble(Stance stance) && {
    if (stance == Stance::unfolded) document_.unfold_animated_nodes();
    std::vector<PlacedNode> nodes = placed_nodes(document_);
    worlds_.resize(document_.model().nodes.size());
    for (PlacedNode& placed : nodes) {
      worlds_[placed.index] = placed.world;
      placed.is_hidden &= builder_.rules() != Rules::first;
    }
    // A small file can ask for any number of triangles, so they are counted before any is made.
    double triangle_count = 0;
    for (const PlacedNode& placed : nodes) {
      const spec::Node& node = document_.model().nodes[placed.index];
      if (node.mesh == -1 || placed.is_hidden) continue;
      triangle_count +=
          mesh_of(node).triangle_count * static_cast<double>(Instances(document_, node).size());
      builder_.require_room_for(triangle_count);
    }
    for (const PlacedNode& placed : nodes) {
      if (placed.is_hidden) continue;
      builder_.select_node(&placed - nodes.data());
      add_object(placed);
      add_light(document_, placed, builder_);
    }
    for (const std::filesystem::path& file : document_.side_files()) builder_.add_side_file(file);
    return std::move(builder_).finish();
  }

 private:
  Mesh& mesh_of(const spec::Node& node) {
    const auto& source = document_.item(document_.model().meshes, node.mesh, "mesh");
    const auto [entry, is_new] = meshes_.try_emplace(node.mesh);
    Mesh& mesh = entry->second;
    if (!is_new) return mesh;
    for (const spec::Primitive& part : source.primitives) {
      if (!Primitive::has_positions(part)) continue;
      const Primitive primitive(document_, part);
      if (primitive.triangle_count() == 0) continue;
      mesh.primitives.push_back(primitive);
      mesh.triangle_count += static_cast<double>(primitive.triangle_count());
    }
    return mesh;
  }

  std::string distinct_name(int index) {
    const spec::Node& node = document_.model().nodes[index];
    std::string stem = node.name.empty() ? document_.model().meshes[node.mesh].name : node.name;
    if (stem.empty()) stem = fmt::format("node {}", index);
    std::string name = stem;
    while (!name_uses_.try_emplace(name, 1).second) {
      name = fmt::format("{}.{}", stem, ++name_uses_[stem]);
    }
    return name;
  }

  void add_object(const PlacedNode& placed) {
    const spec::Node& node = document_.model().nodes[placed.index];
    if (node.mesh == -1) return;
    Mesh& mesh = mesh_of(node);
    if (mesh.primitives.empty()) return;
    const std::string name = distinct_name(placed.index);
    builder_.select_object(name);
    const auto is_solid = [&](const Materials::Use& use) {
      return builder_.surface(use.surface).bounds_solid;
    };
    if (mesh.materials.empty() || std::ranges::any_of(mesh.materials, is_solid))
      choose_materials(mesh, name, std::cbrt(std::abs(placed.world.determinant())));
    const bool deforms = builder_.rules() != Rules::first;
    std::vector<Transform> joints;
    if (deforms && node.skin != -1) joints = joint_transforms(document_, node.skin, worlds_);
    const Instances instances(document_, node);
    for (std::size_t instance = 0; instance < instances.size(); ++instance) {
      for (std::size_t part = 0; part < mesh.primitives.size(); ++part) {
        const Primitive& primitive = mesh.primitives[part];
        add_triangles(primitive, mesh.materials[part],
                      deforms ? Deformation(document_, node, primitive, joints) : Deformation(),
                      placed.world * instances[instance]);
      }
    }
  }

  void choose_materials(Mesh& mesh, const std::string& object, double scale) {
    mesh.materials.clear();
    for (const Primitive& primitive : mesh.primitives) {
      const int material = primitive.source().material;
      const auto vertex_colour = primitive.mean_vertex_colour();
      if (!vertex_colour && material == -1) {
        builder_.note("faces without a material are mid grey, in", object);
      }
      mesh.materials.push_back(materials_.use(material, vertex_colour, scale));
    }
  }

  void add_triangles(const Primitive& primitive, const Materials::Use& material,
                     const Deformation& deformation, const Transform& transform) {
    std::array<std::optional<Accessor>, 2> sets;
    for (int set = 0;
         set < 2 && material.sets[set] != -1 && builder_.surface(material.surface).is_textured();
         ++set)
      sets[set] = primitive.attribute(fmt::format("TEXCOORD_{}", material.sets[set]), 2);
    const auto coordinate = [&](int set, std::size_t vertex, int axis) {
      const std::optional<Accessor>& places = sets[set];
      return places ? static_cast<float>(std::clamp(places->number_or_zero(vertex, axis),
                                                    -largest_coordinate, largest_coordinate))
                    : 0;
    };
    const std::optional<Accessor> given_normals =
        builder_.rules() == Rules::first ? std::nullopt : primitive.attribute("NORMAL", 3);
    // A flattening transform leaves normals that are not finite, which count as none.
    const Transform turn = deformation.is_skinned() ? Transform{} : transform.for_normals();
    const bool mirrors = transform.mirrors();
    for (std::size_t triangle = 0; triangle < primitive.triangle_count(); ++triangle) {
      auto vertices = primitive.vertices(triangle);
      auto corners = primitive.corners(triangle);
      if (mirrors) {
        std::swap(vertices[1], vertices[2]);
        std::swap(corners[1], corners[2]);
      }
      std::array<Place, 3> places{};
      std::array<Rgba, 3> tints;
      std::array<Vector, 3> normals;
      for (int corner = 0; corner < 3; ++corner) {
        const std::size_t vertex = vertices[corner];
        corners[corner] = deformation.moved(corners[corner], vertex);
        if (!deformation.is_skinned()) corners[corner] = transform.of_point(corners[corner]);
        places[corner] = {coordinate(0, vertex, 0), coordinate(0, vertex, 1),
                          coordinate(1, vertex, 0), coordinate(1, vertex, 1)};
        tints[corner] = primitive.tint(vertex).value_or(Rgba{});
        if (given_normals)
          normals[corner] = turn.of_direction(deformation.turned(
              {given_normals->number_or_zero(vertex, 0), given_normals->number_or_zero(vertex, 1),
               given_normals->number_or_zero(vertex, 2)},
              vertex));
      }
      builder_.add_face(corners, material.surface,
                        {.places = std::span(places).first(sets[0] || sets[1] ? 3 : 0),
                         .tints = std::span(tints).first(primitive.tint(vertices[0]) ? 3 : 0),
                         .normals = std::span(normals).first(given_normals ? 3 : 0)});
    }
  }

  Document document_;
  SceneBuilder builder_;
  Materials materials_;
  std::vector<Transform> worlds_;  ///< By node.
  std::map<int, Mesh> meshes_;
  std::unordered_map<std::string, int> name_uses_;
};

}  // namespace
}  // namespace gltf

Scene read_gltf(const std::filesystem::path& path, const Reading& reading) {
  return gltf::Assembler(path, reading).assemble(reading.stance);
}

}  // namespace tessarun::scene
