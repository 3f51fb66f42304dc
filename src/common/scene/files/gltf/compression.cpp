#include "common/scene/files/gltf/compression.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "common/text/errors.hpp"

namespace tessarun::scene::gltf {
namespace {

#ifdef TESSARUN_HAS_MESHOPT
constexpr bool has_meshopt = true;
#else
constexpr bool has_meshopt = false;
#endif
#ifdef TESSARUN_HAS_DRACO
constexpr bool has_draco = true;
#else
constexpr bool has_draco = false;
#endif

/// Real models grow by a factor of 5 to 100. The fixed part admits a regular grid, which
/// compresses to almost nothing.
std::uint64_t allowed_bytes(const tinygltf::Model& model) {
  constexpr std::uint64_t fixed_bytes = std::uint64_t{256} << 20;
  constexpr std::uint64_t most_bytes = std::uint64_t{8} << 30;
  constexpr std::uint64_t growth = 256;
  std::uint64_t bytes = fixed_bytes;
  for (const tinygltf::Buffer& buffer : model.buffers) bytes += growth * buffer.data.size();
  return std::min(bytes, most_bytes);
}

[[maybe_unused]] InputError lacking_library(const Document& document, std::string_view name,
                                            std::string_view package) {
  return {document.path(),
          fmt::format("it needs the extension {}, which this build lacks; install {} and build "
                      "again, or export the model without compression",
                      name, package)};
}

bool requires_extension(const tinygltf::Model& model, std::string_view name) {
  return std::ranges::count(model.extensionsRequired, name) > 0;
}

void decompress_views(const Document& document, tinygltf::Model& model, const std::string& name,
                      Allowance& allowance) {
  const bool is_required = requires_extension(model, name);
  for (int index = 0; index < std::ssize(model.bufferViews); ++index) {
    tinygltf::BufferView& view = model.bufferViews[index];
    const tinygltf::Value& compressed = extension(view.extensions, name);
    if (!compressed.IsObject()) continue;
    if (!is_required && !document.item(model.buffers, view.buffer, "buffer").data.empty()) continue;
    if constexpr (has_meshopt) {
      store_in_new_buffer(model, view, decode_meshopt(document, index, compressed, allowance));
    } else {
      throw lacking_library(document, name, "libmeshoptimizer-dev");
    }
  }
}

bool has_plain_data(const Document& document, const tinygltf::Primitive& primitive) {
  const auto is_plain = [&](int index) {
    const auto& accessor = document.item(document.model().accessors, index, "accessor");
    return accessor.bufferView != -1 || accessor.sparse.isSparse;
  };
  return (primitive.indices == -1 || is_plain(primitive.indices)) &&
         std::ranges::all_of(primitive.attributes,
                             [&](const auto& attribute) { return is_plain(attribute.second); });
}

void decompress_primitives(const Document& document, tinygltf::Model& model, Allowance& allowance) {
  const std::string name(draco_extension);
  const bool is_required = requires_extension(model, name);
  std::map<int, std::vector<tinygltf::Primitive*>> primitives_by_view;
  for (tinygltf::Mesh& mesh : model.meshes) {
    for (tinygltf::Primitive& primitive : mesh.primitives) {
      const tinygltf::Value& compressed = extension(primitive.extensions, name);
      // Some tools compress points too, which the extension does not allow and no scene uses.
      const bool has_faces = primitive.mode >= TINYGLTF_MODE_TRIANGLES;
      if (!compressed.IsObject() || !has_faces) continue;
      if (!is_required && has_plain_data(document, primitive)) continue;
      primitives_by_view[index_in(member(compressed, "bufferView"))].push_back(&primitive);
    }
  }
  for (const auto& [view, primitives] : primitives_by_view) {
    if constexpr (has_draco) {
      decode_draco(document, model, view, primitives, allowance);
    } else {
      throw lacking_library(document, name, "libdraco-dev");
    }
  }
}

}  // namespace

Allowance::Allowance(const Document& document)
    : document_(&document), total_bytes_(allowed_bytes(document.model())) {}

void Allowance::spend(std::uint64_t count, std::uint64_t bytes_each) {
  if (bytes_each != 0 && count > (total_bytes_ - spent_bytes_) / bytes_each) {
    throw InputError(document_->path(),
                     fmt::format("decompressing it would take over {} MiB, too much for a file of "
                                 "its size; export the model without compression",
                                 total_bytes_ >> 20));
  }
  spent_bytes_ += count * bytes_each;
}

void decompress(const Document& document, tinygltf::Model& model) {
  Allowance allowance(document);
  for (const std::string_view name : meshopt_extensions) {
    decompress_views(document, model, std::string(name), allowance);
  }
  decompress_primitives(document, model, allowance);
}

void store_in_new_buffer(tinygltf::Model& model, tinygltf::BufferView& view,
                         std::vector<unsigned char> bytes) {
  view.buffer = static_cast<int>(model.buffers.size());
  view.byteOffset = 0;
  view.byteLength = bytes.size();
  model.buffers.emplace_back().data = std::move(bytes);
}

}  // namespace tessarun::scene::gltf
