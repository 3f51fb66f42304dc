#include <algorithm>
#include <limits>
#include <map>
#include <span>

#include "common/io/files.hpp"
#include "common/scene/binary.hpp"
#include "common/scene/exports/exports.hpp"
#include "common/scene/exports/glb_materials.hpp"
#include "common/scene/exports/placement.hpp"
#include "common/scene/materials/portable_image.hpp"
#include "common/scene/vector_json.hpp"
#include "common/text/errors.hpp"
#include "common/text/json.hpp"

namespace tessarun::scene {
namespace {

constexpr std::size_t file_header_bytes = 12;
constexpr std::size_t chunk_header_bytes = 8;
// As a share of the mesh's size: a few dozen rounding errors of a float.
constexpr double gap_behind_fronts = 1e-5;

/// A ray tracer, such as Blender's, shows noise where two faces coincide. So each back stands off
/// its front. All its vertices at one place move alike, or it would crack along its creases.
std::vector<Vector> positions_with_backs_apart(const LitMesh& mesh) {
  std::vector<Vector> normals(mesh.positions.size());
  for (std::size_t face = 0; face < mesh.styles.size(); ++face) {
    if (!mesh.styles[face].is_back) continue;
    const std::array<Vector, 3> corners = corners_of(mesh, mesh.faces[face]);
    for (int corner = 0; corner < 3; ++corner) {
      // Its length grows with the corner's angle.
      const Vector pull = cross(unit(corners[(corner + 1) % 3] - corners[corner]),
                                unit(corners[(corner + 2) % 3] - corners[corner]));
      if (is_finite(pull)) normals[mesh.faces[face][corner]] += pull;
    }
  }
  std::vector<std::pair<std::array<double, 3>, std::uint32_t>> backs;
  for (std::uint32_t vertex = 0; vertex < normals.size(); ++vertex) {
    const auto [x, y, z] = mesh.positions[vertex];
    if (length(normals[vertex]) > 0) backs.push_back({{x, y, z}, vertex});
  }
  std::ranges::sort(backs);
  std::vector<Vector> positions = mesh.positions;
  const double gap = gap_behind_fronts * bounds_of(mesh).diagonal();
  for (auto first = backs.begin(); first != backs.end();) {
    const auto end = std::find_if(first, backs.end(),
                                  [&](const auto& back) { return back.first != first->first; });
    const std::span together(std::exchange(first, end), end);
    Vector total;
    for (const auto& [place, vertex] : together) total += unit(normals[vertex]);
    for (const auto& [place, vertex] : together) {
      const bool agrees = dot(total, unit(normals[vertex])) > 0.1 * length(total);
      positions[vertex] += unit(agrees ? total : normals[vertex]) * gap;
    }
  }
  return positions;
}

/// A mesh as glTF's description and its one buffer.
class Document {
 public:
  explicit Document(const LitMesh& mesh)
      : mesh_(mesh),
        positions_(positions_with_backs_apart(mesh)),
        origin_(fits_floats(mesh) ? Vector{} : bounds_of(mesh).centre()),
        index_in_primitive_(mesh.positions.size(), unnumbered),
        materials_(mesh, buffer_) {
    for (std::uint32_t face = 0; const LitMesh::Object& object : mesh.objects) {
      std::map<std::uint32_t, std::vector<LitMesh::Face>> faces_by_paint;
      for (const std::size_t end = face + object.face_count; face < end; ++face)
        faces_by_paint[mesh.style_of(face).paint].push_back(mesh.faces[face]);
      std::vector<Json> primitives;
      primitives.reserve(faces_by_paint.size());
      for (const auto& [paint, faces] : faces_by_paint)
        primitives.push_back(add_primitive(faces, paint));
      Json::Members node{{"name", object.name}};
      if (!primitives.empty()) {
        node.emplace_back("mesh", meshes_.size());
        meshes_.push_back(
            Json::object({{"name", object.name}, {"primitives", Json::array(primitives)}}));
      }
      nodes_.push_back(Json::object(node));
    }
    add_root();
  }

  [[nodiscard]] const Bytes& buffer() const { return buffer_.bytes(); }

  [[nodiscard]] Json description() const {
    const Json extras =
        Json::object({{"white", double{mesh_.white}}, {"sky", json_of(mesh_.sky.as<double>())}});
    const Json scene =
        Json::object({{"nodes", Json::array({nodes_.size() - 1})}, {"extras", extras}});
    Json::Members members{{"asset", Json::object({{"version", "2.0"}, {"generator", "tessarun"}})},
                          {"extras", extras},
                          {"scene", 0},
                          {"scenes", Json::array({scene})},
                          {"nodes", Json::array(nodes_)}};
    materials_.describe_in(members);
    if (!meshes_.empty()) members.emplace_back("meshes", Json::array(meshes_));
    buffer_.describe_in(members);
    return Json::object(members);
  }

 private:
  static constexpr std::uint32_t unnumbered = std::numeric_limits<std::uint32_t>::max();

  [[nodiscard]] Vector placed(Vector offset) const {
    return upright(offset, mesh_.up) * mesh_.unit_metres;
  }

  void add_root() {
    Json::Members root{{"name", "radiosity"}};
    if (origin_ != Vector{}) root.emplace_back("translation", json_of(placed(origin_)));
    std::vector<Json> children;
    for (std::size_t node = 0; node < nodes_.size(); ++node) children.emplace_back(node);
    if (!children.empty()) root.emplace_back("children", Json::array(children));
    nodes_.push_back(Json::object(root));
  }

  Json add_primitive(std::span<const LitMesh::Face> faces, std::uint32_t paint) {
    std::vector<std::uint32_t> vertices;
    std::vector<std::uint32_t> indices;
    indices.reserve(3 * faces.size());
    for (const LitMesh::Face& face : faces) {
      for (const std::uint32_t vertex : face) {
        if (index_in_primitive_[vertex] == unnumbered) {
          index_in_primitive_[vertex] = static_cast<std::uint32_t>(vertices.size());
          vertices.push_back(vertex);
        }
        indices.push_back(index_in_primitive_[vertex]);
      }
    }
    for (const std::uint32_t vertex : vertices) index_in_primitive_[vertex] = unnumbered;
    return Json::object({{"attributes", add_attributes(vertices, paint)},
                         {"indices", buffer_.add_accessor(indices)},
                         {"material", GlbMaterials::index_of(paint)}});
  }

  Json add_attributes(std::span<const std::uint32_t> vertices, std::uint32_t paint) {
    std::vector<Vector32> positions;
    std::vector<Rgb> lights;
    std::vector<Rgb> colours;
    Bounds bounds;
    for (const std::uint32_t vertex : vertices) {
      positions.push_back(placed(positions_[vertex] - origin_).as<float>());
      bounds.include(positions.back().as<double>());
      lights.push_back(highest_of(
          Rgb{}, mesh_.shown_light()[vertex] / (mesh_.white * materials_.gain_of(paint))));
      colours.push_back(lowest_of(lights.back(), Rgb{1, 1, 1}));
    }
    Json::Members attributes{
        {"POSITION", buffer_.add_accessor(
                         positions, {{"min", json_of(bounds.low)}, {"max", json_of(bounds.high)}})},
        {"COLOR_0", buffer_.add_accessor(colours)}};
    if (paint == LitMesh::no_paint || !main_texture_of(mesh_.paints[paint]).file)
      return Json::object(attributes);
    std::vector<std::array<float, 2>> points;
    for (const std::uint32_t vertex : vertices)
      points.push_back(main_point_of(mesh_.paints[paint], mesh_.places[vertex]));
    attributes.emplace_back("TEXCOORD_0", buffer_.add_accessor(points));
    // For films, where a patch of sun on a dark texture should be as bright as in the preview.
    if (lights != colours) attributes.emplace_back("_LIGHT", buffer_.add_accessor(lights));
    return Json::object(attributes);
  }

  const LitMesh& mesh_;
  std::vector<Vector> positions_;
  Vector origin_;
  std::vector<std::uint32_t> index_in_primitive_;  ///< By vertex of the mesh.
  GlbBuffer buffer_;
  GlbMaterials materials_;
  std::vector<Json> nodes_;  ///< The root is the last.
  std::vector<Json> meshes_;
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
