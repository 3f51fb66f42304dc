#include <fmt/core.h>

#include "common/image/srgb.hpp"
#include "common/io/files.hpp"
#include "common/scene/binary.hpp"
#include "common/scene/exports/exports.hpp"
#include "common/scene/exports/placement.hpp"

namespace tessarun::scene {
namespace {

constexpr std::size_t block_bytes = 1 << 16;

std::string header_of(const LitMesh& mesh, std::string_view coordinate_type) {
  const Vector up = mesh.up + Vector{};  // Turns -0 into 0.
  return fmt::format(
      "ply\n"
      "format binary_little_endian 1.0\n"
      "comment up {0} {1} {2}\n"
      "comment white {3}\n"
      "comment sky {7} {8} {9}\n"
      "element vertex {4}\n"
      "property {5} x\nproperty {5} y\nproperty {5} z\n"
      "property float radiosity_r\nproperty float radiosity_g\nproperty float radiosity_b\n"
      "property uchar red\nproperty uchar green\nproperty uchar blue\n"
      "element face {6}\n"
      "property list uchar int vertex_indices\n"
      "end_header\n",
      up.x, up.y, up.z, mesh.white, mesh.positions.size(), coordinate_type,
      mesh.faces.size() - std::ranges::count_if(mesh.styles, &LitMesh::Style::is_faint), mesh.sky.x,
      mesh.sky.y, mesh.sky.z);
}

}  // namespace

void write_ply(const std::filesystem::path& path, const LitMesh& mesh) {
  const bool floats = fits_floats(mesh);
  OutputFile file(path);
  Bytes block = header_of(mesh, floats ? "float" : "double");
  const auto write_if_full = [&] {
    if (block.size() < block_bytes) return;
    file.write(block);
    block.clear();
  };
  for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    if (floats) {
      append_binary(block, mesh.positions[vertex].as<float>());
    } else {
      append_binary(block, mesh.positions[vertex]);
    }
    append_binary(block, mesh.radiosity[vertex]);
    const Rgb shown = mesh.radiosity[vertex] / mesh.white;
    append_binary(block, std::array{image::srgb_byte(shown.x), image::srgb_byte(shown.y),
                                    image::srgb_byte(shown.z)});
    write_if_full();
  }
  for (std::size_t face = 0; face < mesh.faces.size(); ++face) {
    if (mesh.style_of(face).is_faint) continue;
    append_binary(block, std::uint8_t{3});
    append_binary(block, mesh.faces[face]);
    write_if_full();
  }
  file.write(block);
  file.commit();
}

}  // namespace tessarun::scene
