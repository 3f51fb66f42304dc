#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "common/scene/files/gltf/document.hpp"

namespace tessarun::scene::gltf {

inline constexpr std::string_view draco_extension = "KHR_draco_mesh_compression";
inline constexpr std::array<std::string_view, 2> meshopt_extensions{"EXT_meshopt_compression",
                                                                    "KHR_meshopt_compression"};

/// The bytes that decompression may still ask for. They start in proportion to the document's
/// buffers, so that a small file can claim neither much memory nor much time.
class Allowance {
 public:
  explicit Allowance(const Document& document);

  /// Call it before allocating. Throws InputError if too little is left.
  void spend(std::uint64_t count, std::uint64_t bytes_each);

 private:
  const Document* document_;
  std::uint64_t total_bytes_;
  std::uint64_t spent_bytes_ = 0;
};

/// Turns what is compressed in `model`, which is that of `document`, into plain views and
/// accessors. Where the extension is optional and the file holds plain data too, that is kept, so
/// that every build reads the same numbers. Throws InputError, also if a library is lacking.
void decompress(const Document& document, spec::Model& model);

/// The content of buffer view `view`, whose extension object is `compressed`. Only in a build with
/// meshoptimizer.
[[nodiscard]] std::vector<unsigned char> decode_meshopt(const Document& document, int view,
                                                        const Value& compressed,
                                                        Allowance& allowance);

/// Gives new accessors to `primitives`, which share the mesh in buffer view `view`. Only in a build
/// with Draco.
void decode_draco(const Document& document, spec::Model& model, int view,
                  const std::vector<spec::Primitive*>& primitives, Allowance& allowance);

/// Puts `bytes` into a buffer of their own, and makes `view` cover it.
void store_in_new_buffer(spec::Model& model, spec::BufferView& view,
                         const std::vector<unsigned char>& bytes);

}  // namespace tessarun::scene::gltf
