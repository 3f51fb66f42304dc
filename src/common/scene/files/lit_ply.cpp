#include "common/scene/files/formats.hpp"

#include <sstream>

#include "common/io/files.hpp"
#include "common/scene/binary.hpp"
#include "common/scene/files/scene_builder.hpp"
#include "common/text/errors.hpp"
#include "common/text/word_lines.hpp"

namespace tessarun::scene {
namespace {

constexpr std::size_t largest_file_bytes = std::size_t{4} << 30;
constexpr std::size_t longest_header = 4096;
constexpr std::size_t face_bytes = 1 + sizeof(LitMesh::Face);

struct Header {
  std::size_t vertices = 0;
  std::size_t faces = 0;
  std::string layout;  ///< The format and the properties, in order.
};

std::string layout_with(const std::string& coordinate) {
  return " binary_little_endian 1.0 " + coordinate + " x " + coordinate + " y " + coordinate +
         " z float radiosity_r float radiosity_g float radiosity_b uchar red uchar green uchar blue"
         " list uchar int vertex_indices";
}

Header read_header(std::string_view text, LitMesh& mesh) {
  Header header;
  while (!text.empty()) {
    const std::string line(take_line(text));
    std::istringstream words(line);
    std::string kind;
    std::string name;
    words >> kind >> name;
    if (kind == "format" || kind == "property") header.layout += line.substr(kind.size());
    if (kind == "element") words >> (name == "vertex" ? header.vertices : header.faces);
    if (kind != "comment") continue;
    if (name == "up") words >> mesh.up.x >> mesh.up.y >> mesh.up.z;
    if (name == "sky") words >> mesh.sky.x >> mesh.sky.y >> mesh.sky.z;
    if (name == "white") words >> mesh.white;
  }
  return header;
}

}  // namespace

LitMesh read_lit_ply(const std::filesystem::path& path) {
  const Bytes file = read_file(path, largest_file_bytes);
  constexpr std::string_view header_end = "end_header\n";
  const std::string_view start = std::string_view(file).substr(0, longest_header);
  const std::size_t header_bytes = start.find(header_end);
  LitMesh mesh;
  const Header header = read_header(start.substr(0, header_bytes), mesh);
  const bool has_doubles = header.layout == layout_with("double");
  if (header_bytes == std::string_view::npos ||
      (!has_doubles && header.layout != layout_with("float"))) {
    throw InputError(
        path,
        "only a PLY as `radiosity solve` wrote it can be read; export this one as OBJ or glTF");
  }
  const std::size_t position_bytes = has_doubles ? sizeof(Vector) : sizeof(Vector32);
  const std::size_t vertex_bytes = position_bytes + sizeof(Rgb) + 3;
  const std::string_view body = std::string_view(file).substr(header_bytes + header_end.size());
  if (header.faces > most_triangles)
    throw InputError(path, "there are over 20 million triangles; bake at a lower quality");
  if (header.vertices > body.size() ||
      header.vertices * vertex_bytes + header.faces * face_bytes != body.size()) {
    throw InputError(path, "its length does not fit its header; copy or bake it again");
  }
  const char* next = body.data();
  for (std::size_t vertex = 0; vertex < header.vertices; ++vertex, next += vertex_bytes) {
    mesh.positions.push_back(has_doubles ? value_at<Vector>(next)
                                         : value_at<Vector32>(next).as<double>());
    mesh.radiosity.push_back(value_at<Rgb>(next + position_bytes));
  }
  for (std::size_t face = 0; face < header.faces; ++face, next += face_bytes) {
    mesh.faces.push_back(value_at<LitMesh::Face>(next + 1));
  }
  return mesh;
}

}  // namespace tessarun::scene
