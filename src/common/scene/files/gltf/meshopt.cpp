#include <fmt/format.h>
#include <meshoptimizer.h>

#include <span>

#include "common/scene/files/gltf/compression.hpp"
#include "common/scene/files/gltf/meshopt_khr.hpp"

namespace tessarun::scene::gltf {
namespace {

/// The extension object of a buffer view.
class MeshoptView {
 public:
  explicit MeshoptView(const Value& object)
      : buffer(index_in(member(object, "buffer"))),
        offset(size_in(member(object, "byteOffset"))),
        length(size_in(member(object, "byteLength"))),
        stride(size_in(member(object, "byteStride"))),
        count(size_in(member(object, "count"))),
        mode(text_or(member(object, "mode"))),
        filter(text_or(member(object, "filter"), "NONE")) {}

  /// meshoptimizer only asserts these.
  [[nodiscard]] bool is_allowed() const {
    if (count == 0 || count > UINT32_MAX) return false;
    if (mode == "TRIANGLES" || mode == "INDICES") {
      return (stride == 2 || stride == 4) && filter == "NONE" &&
             (mode == "INDICES" || count % 3 == 0);
    }
    if (mode != "ATTRIBUTES" || stride == 0 || stride % 4 != 0 || stride > 256) return false;
    if (filter == "OCTAHEDRAL" || filter == "COLOR") return stride <= 8;
    if (filter == "QUATERNION") return stride == 8;
    return filter == "NONE" || filter == "EXPONENTIAL";
  }

  /// Requires is_allowed(), and a stream that is not empty.
  [[nodiscard]] bool decode(std::span<unsigned char> elements,
                            std::span<const unsigned char> stream) const {
    if (mode == "ATTRIBUTES" && stream[0] == meshopt_khr::attributes_header) {
      return meshopt_khr::decode_attributes(elements, stride, stream);
    }
    auto* decoder = meshopt_decodeVertexBuffer;
    if (mode == "TRIANGLES") decoder = meshopt_decodeIndexBuffer;
    if (mode == "INDICES") decoder = meshopt_decodeIndexSequence;
    return decoder(elements.data(), count, stride, stream.data(), stream.size()) == 0;
  }

  void undo_filter(std::span<unsigned char> elements) const {
    if (filter == "OCTAHEDRAL") meshopt_decodeFilterOct(elements.data(), count, stride);
    if (filter == "QUATERNION") meshopt_decodeFilterQuat(elements.data(), count, stride);
    if (filter == "EXPONENTIAL") meshopt_decodeFilterExp(elements.data(), count, stride);
    if (filter == "COLOR") meshopt_khr::decode_colours(elements, stride);
  }

  int buffer;
  std::size_t offset;
  std::size_t length;
  std::size_t stride;
  std::size_t count;
  std::string mode;
  std::string filter;
};

}  // namespace

std::vector<unsigned char> decode_meshopt(const Document& document, int view,
                                          const Value& compressed, Allowance& allowance) {
  const auto refuse = [&](std::string_view cause) {
    document.refuse(fmt::format("the meshopt data of buffer view {} {}", view, cause));
  };
  const MeshoptView source(compressed);
  if (!source.is_allowed()) refuse("has a mode, filter, stride and count that do not go together");
  if (source.count * source.stride < document.model().buffer_views[view].byte_length) {
    refuse("does not fill the view");
  }
  const Bytes& data = document.item(document.model().buffers, source.buffer, "buffer").data;
  const std::span buffer(reinterpret_cast<const unsigned char*>(data.data()), data.size());
  if (source.offset > buffer.size() || source.length > buffer.size() - source.offset) {
    refuse("runs past the end of its buffer");
  }
  if (source.length == 0) refuse("is empty");

  allowance.spend(source.count, source.stride);
  std::vector<unsigned char> elements(source.count * source.stride);
  if (!source.decode(elements, buffer.subspan(source.offset, source.length))) refuse("is damaged");
  source.undo_filter(elements);
  return elements;
}

}  // namespace tessarun::scene::gltf
