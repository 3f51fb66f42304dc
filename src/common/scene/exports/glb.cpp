#include <algorithm>
#include <limits>
#include <span>

#include "common/io/files.hpp"
#include "common/scene/binary.hpp"
#include "common/scene/exports/exports.hpp"
#include "common/scene/exports/placement.hpp"
#include "common/scene/vector_json.hpp"
#include "common/text/errors.hpp"
#include "common/text/json.hpp"

// tinygltf's writer is not used: it ignores failed writes, and throws on names that are not UTF-8.

namespace tessarun::scene {
namespace {

constexpr int gl_unsigned_int = 5125;
constexpr int gl_float = 5126;
constexpr int gl_array_buffer = 34962;
constexpr int gl_element_array_buffer = 34963;
constexpr const char* unlit_extension = "KHR_materials_unlit";
constexpr std::size_t file_header_bytes = 12;
constexpr std::size_t chunk_header_bytes = 8;

Json unlit_material() {
  // The factors are for readers that lack the extension.
  return Json::object(
      {{"name", "baked light"},
       {"pbrMetallicRoughness", Json::object({{"metallicFactor", 0}, {"roughnessFactor", 1}})},
       {"extensions", Json::object({{unlit_extension, Json::object({})}})}});
}

/// A mesh as glTF's description and its one buffer.
class Document {
 public:
  explicit Document(const LitMesh& mesh)
      : mesh_(mesh),
        origin_(fits_floats(mesh) ? Vector{} : bounds_of(mesh).centre()),
        index_in_object_(mesh.positions.size(), unnumbered) {
    buffer_.reserve(mesh.positions.size() * (sizeof(Vector32) + sizeof(Rgb)) +
                    mesh.faces.size() * sizeof(LitMesh::Face));
    std::span<const LitMesh::Face> rest = mesh.faces;
    for (const LitMesh::Object& object : mesh.objects) {
      Json::Members node{{"name", object.name}};
      if (object.face_count > 0) {
        node.emplace_back("mesh", meshes_.size());
        const Json primitive = add_primitive(rest.first(object.face_count));
        meshes_.push_back(
            Json::object({{"name", object.name}, {"primitives", Json::array({primitive})}}));
      }
      nodes_.push_back(Json::object(node));
      rest = rest.subspan(object.face_count);
    }
    add_root();
  }

  [[nodiscard]] const Bytes& buffer() const { return buffer_; }

  [[nodiscard]] Json description() const {
    const Json extras = Json::object(
        {{"white", double{mesh_.white}},
         {"sky", Json::array({double{mesh_.sky.x}, double{mesh_.sky.y}, double{mesh_.sky.z}})}});
    const Json scene =
        Json::object({{"nodes", Json::array({nodes_.size() - 1})}, {"extras", extras}});
    Json::Members members{{"asset", Json::object({{"version", "2.0"}, {"generator", "tessarun"}})},
                          {"extras", extras},
                          {"extensionsUsed", Json::array({unlit_extension})},
                          {"scene", 0},
                          {"scenes", Json::array({scene})},
                          {"nodes", Json::array(nodes_)},
                          {"materials", Json::array({unlit_material()})}};
    if (!meshes_.empty()) {  // glTF allows no empty list.
      members.emplace_back("meshes", Json::array(meshes_));
      members.emplace_back("accessors", Json::array(accessors_));
      members.emplace_back("bufferViews", Json::array(views_));
      members.emplace_back("buffers",
                           Json::array({Json::object({{"byteLength", buffer_.size()}})}));
    }
    return Json::object(members);
  }

 private:
  static constexpr std::uint32_t unnumbered = std::numeric_limits<std::uint32_t>::max();

  void add_root() {
    Json::Members root{{"name", "radiosity"}};
    if (origin_ != Vector{}) root.emplace_back("translation", json_of(upright(origin_, mesh_.up)));
    std::vector<Json> children;
    for (std::size_t node = 0; node < nodes_.size(); ++node) children.emplace_back(node);
    if (!children.empty()) root.emplace_back("children", Json::array(children));
    nodes_.push_back(Json::object(root));
  }

  Json add_primitive(std::span<const LitMesh::Face> faces) {
    std::vector<Vector32> positions;
    std::vector<Rgb> colours;
    std::vector<std::uint32_t> indices;
    indices.reserve(3 * faces.size());
    for (const LitMesh::Face& face : faces) {
      for (const std::uint32_t vertex : face) {
        if (index_in_object_[vertex] == unnumbered) {
          index_in_object_[vertex] = static_cast<std::uint32_t>(positions.size());
          positions.push_back(upright(mesh_.positions[vertex] - origin_, mesh_.up).as<float>());
          colours.push_back(
              lowest_of(highest_of(Rgb{}, mesh_.radiosity[vertex] / mesh_.white), Rgb{1, 1, 1}));
        }
        indices.push_back(index_in_object_[vertex]);
      }
    }
    Bounds bounds;
    for (const Vector32 position : positions) bounds.include(position.as<double>());
    const Json attributes = Json::object(
        {{"POSITION",
          add_accessor(positions, {{"min", json_of(bounds.low)}, {"max", json_of(bounds.high)}})},
         {"COLOR_0", add_accessor(colours, {})}});
    return Json::object(
        {{"attributes", attributes}, {"indices", add_accessor(indices, {})}, {"material", 0}});
  }

  /// Returns the accessor's index. Every value is a multiple of four bytes, so all stay aligned.
  template <class Value>
  std::size_t add_accessor(const std::vector<Value>& values, Json::Members members) {
    constexpr bool is_index = std::is_integral_v<Value>;
    members.emplace_back("bufferView", views_.size());
    members.emplace_back("componentType", is_index ? gl_unsigned_int : gl_float);
    members.emplace_back("type", is_index ? "SCALAR" : "VEC3");
    members.emplace_back("count", values.size());
    accessors_.push_back(Json::object(members));
    views_.push_back(
        Json::object({{"buffer", 0},
                      {"byteOffset", buffer_.size()},
                      {"byteLength", binary_of(values).size()},
                      {"target", is_index ? gl_element_array_buffer : gl_array_buffer}}));
    buffer_ += binary_of(values);
    return accessors_.size() - 1;
  }

  const LitMesh& mesh_;
  Vector origin_;
  std::vector<std::uint32_t> index_in_object_;  ///< By vertex of the mesh.
  Bytes buffer_;
  std::vector<Json> nodes_;  ///< The root is the last.
  std::vector<Json> meshes_;
  std::vector<Json> accessors_;
  std::vector<Json> views_;
};

void write_chunk(OutputFile& file, std::string_view type, std::string_view data) {
  Bytes header;
  append_binary(header, static_cast<std::uint32_t>(data.size()));
  file.write(header.append(type));
  file.write(data);
}

}  // namespace

void write_glb(const std::filesystem::path& path, const LitMesh& mesh) {
  const Document document(mesh);
  const Bytes& buffer = document.buffer();
  std::string description = document.description().text();
  description.resize((description.size() + 3) / 4 * 4, ' ');
  const std::size_t size = file_header_bytes + chunk_header_bytes + description.size() +
                           (buffer.empty() ? 0 : chunk_header_bytes + buffer.size());
  if (size > std::numeric_limits<std::uint32_t>::max()) {
    throw InputError(path, "the mesh exceeds the 4 GB that a GLB file holds; write a PLY instead");
  }

  Bytes header = "glTF";
  append_binary(header, std::uint32_t{2});
  append_binary(header, static_cast<std::uint32_t>(size));
  OutputFile file(path);
  file.write(header);
  write_chunk(file, "JSON", description);
  if (!buffer.empty()) write_chunk(file, {"BIN\0", 4}, buffer);
  file.commit();
}

}  // namespace tessarun::scene
