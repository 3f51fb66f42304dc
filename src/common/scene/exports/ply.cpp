#include <fmt/core.h>

#include "common/image/srgb.hpp"
#include "common/io/files.hpp"
#include "common/scene/binary.hpp"
#include "common/scene/exports/exports.hpp"
#include "common/scene/exports/placement.hpp"

namespace tessarun::scene {
namespace {

/// Copies the value's bytes, and moves on past them.
void put(char*& next, const auto& value) {
  std::memcpy(next, &value, sizeof value);
  next += sizeof value;
}

/// `encode(item, next)` puts at most `most_bytes`. Only a block for each thread is held at a time.
void write_items(OutputFile& file, std::size_t count, std::size_t most_bytes, Threads& threads,
                 const auto& encode) {
  constexpr std::size_t block_items = 8192;
  std::vector<Bytes> blocks(threads.count());
  for (std::size_t first = 0; first < count; first += blocks.size() * block_items) {
    threads.run(threads.count(), [&](int place, int /*thread*/) {
      Bytes& block = blocks[place];
      block.resize(block_items * most_bytes);
      char* next = block.data();
      const std::size_t begin = first + place * block_items;
      for (std::size_t item = begin; item < std::min(begin + block_items, count); ++item)
        encode(item, next);
      block.resize(next - block.data());
    });
    for (const Bytes& block : blocks) file.write(block);
  }
}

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

void write_ply(const std::filesystem::path& path, const LitMesh& mesh, Threads& threads) {
  const bool floats = fits_floats(mesh);
  OutputFile file(path);
  file.write(header_of(mesh, floats ? "float" : "double"));
  const auto encode_vertex = [&](std::size_t vertex, char*& next) {
    if (floats) {
      put(next, mesh.positions[vertex].as<float>());
    } else {
      put(next, mesh.positions[vertex]);
    }
    put(next, mesh.radiosity[vertex]);
    const Rgb shown = mesh.radiosity[vertex] / mesh.white;
    put(next, std::array{image::srgb_byte(shown.x), image::srgb_byte(shown.y),
                         image::srgb_byte(shown.z)});
  };
  const auto encode_face = [&](std::size_t face, char*& next) {
    if (mesh.style_of(face).is_faint) return;
    put(next, std::uint8_t{3});
    put(next, mesh.faces[face]);
  };
  write_items(file, mesh.positions.size(), sizeof(Vector) + sizeof(Rgb) + 3, threads,
              encode_vertex);
  write_items(file, mesh.faces.size(), 1 + sizeof(LitMesh::Face), threads, encode_face);
  file.commit();
}

}  // namespace tessarun::scene
