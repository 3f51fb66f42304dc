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
std::uint64_t allowed_bytes(const spec::Model& model) {
  constexpr std::uint64_t fixed_bytes = std::uint64_t{256} << 20;
  constexpr std::uint64_t most_bytes = std::uint64_t{8} << 30;
  constexpr std::uint64_t growth = 256;
  std::uint64_t bytes = fixed_bytes;
  for (const spec::Resource& buffer : model.buffers) bytes += growth * buffer.data.size();
  return std::min(bytes, most_bytes);
}

[[maybe_unused]] InputError lacking_library(const Document& document, std::string_view name,
                                            std::string_view package) {
  return {document.path(),
          fmt::format("it needs the extension {}, which this build lacks; install {} and build "
                      "again, or export the model without compression",
                      name, package)};
}

bool requires_extension(const spec::Model& model, std::string_view name) {
  return std::ranges::count(model.extensions_required, name) > 0;
}

void decompress_views(const Document& document, spec::Model& model, const std::string& name,
                      Allowance& allowance) {
  const bool is_required = requires_extension(model, name);
  for (int index = 0; index < std::ssize(model.buffer_views); ++index) {
    spec::BufferView& view = model.buffer_views[index];
    const Value& compressed = member(view.extensions, name);
    if (!compressed.is_object()) continue;
    if (!is_required && !document.item(model.buffers, view.buffer, "buffer").data.empty()) continue;
    if constexpr (has_meshopt) {
      store_in_new_buffer(model, view, decode_meshopt(document, index, compressed, allowance));
    } else {
      throw lacking_library(document, name, "libmeshoptimizer-dev");
    }
  }
}

bool has_plain_data(const Document& document, const spec::Primitive& primitive) {
  const auto is_plain = [&](int index) {
    const auto& accessor = document.item(document.model().accessors, index, "accessor");
    return accessor.dense.buffer_view != -1 || accessor.sparse.has_value();
  };
  return (primitive.indices == -1 || is_plain(primitive.indices)) &&
         std::ranges::all_of(primitive.attributes,
                             [&](const auto& attribute) { return is_plain(attribute.second); });
}

void decompress_primitives(const Document& document, spec::Model& model, Allowance& allowance) {
  const std::string name(draco_extension);
  const bool is_required = requires_extension(model, name);
  std::map<int, std::vector<spec::Primitive*>> primitives_by_view;
  for (spec::Mesh& mesh : model.meshes) {
    for (spec::Primitive& primitive : mesh.primitives) {
      const Value& compressed = member(primitive.extensions, name);
      // Some tools compress points too, which the extension does not allow and no scene uses.
      const bool has_faces = primitive.mode >= spec::triangles;
      if (!compressed.is_object() || !has_faces) continue;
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

void decompress(const Document& document, spec::Model& model) {
  Allowance allowance(document);
  for (const std::string_view name : meshopt_extensions) {
    decompress_views(document, model, std::string(name), allowance);
  }
  decompress_primitives(document, model, allowance);
}

void store_in_new_buffer(spec::Model& model, spec::BufferView& view,
                         const std::vector<unsigned char>& bytes) {
  view.buffer = static_cast<int>(model.buffers.size());
  view.byte_offset = 0;
  view.byte_length = bytes.size();
  model.buffers.emplace_back().data.assign(bytes.begin(), bytes.end());
}

}  // namespace tessarun::scene::gltf
