#include <draco/compression/mesh/mesh_edgebreaker_decoder.h>
#include <draco/compression/mesh/mesh_sequential_decoder.h>
#include <draco/core/varint_decoding.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <map>

#include "common/scene/files/gltf/compression.hpp"

namespace tessarun::scene::gltf {
namespace {

/// Draco allocates whatever a stream's counts ask for, and draco::Decoder gives no chance to look
/// at them first. This charges them to the allowance as the decoder reaches them.
template <class Method>
class MeteredDecoder : public Method {
 public:
  explicit MeteredDecoder(Allowance& allowance) : allowance_(&allowance) {}

 protected:
  bool DecodeConnectivity() override {
    // About what Draco's corner tables take: one for the mesh, and one for each set of seams.
    constexpr std::uint64_t bytes_per_face = 48;
    constexpr std::uint64_t seam_bytes_per_face = 16;
    draco::DecoderBuffer ahead = *this->buffer();
    std::uint32_t points = 0;
    std::uint32_t faces = 0;
    std::uint8_t seam_sets = 0;
    const bool is_read =
        std::is_same_v<Method, draco::MeshSequentialDecoder>
            ? draco::DecodeVarint(&faces, &ahead) && draco::DecodeVarint(&points, &ahead)
            : draco::DecodeVarint(&points, &ahead) && draco::DecodeVarint(&faces, &ahead) &&
                  ahead.Decode(&seam_sets);
    if (!is_read) return false;
    allowance_->spend(faces, bytes_per_face + seam_sets * seam_bytes_per_face);
    allowance_->spend(points, sizeof points);
    return Method::DecodeConnectivity();
  }

  bool DecodeAllAttributes() override {
    const draco::PointCloud& cloud = *this->point_cloud();
    for (int index = 0; index < cloud.num_attributes(); ++index) {
      // Each number passes through a 32-bit integer, and each point has an entry in a map.
      const draco::PointAttribute& attribute = *cloud.attribute(index);
      const int number_bytes = std::max(draco::DataTypeLength(attribute.data_type()), 4);
      allowance_->spend(cloud.num_points(), attribute.num_components() * number_bytes + 4);
    }
    return Method::DecodeAllAttributes();
  }

 private:
  Allowance* allowance_;
};

/// A decoded mesh, from which accessors are made. Their counts are the mesh's own, since exporters
/// often state those from before Draco merged or split vertices.
class DracoMesh {
 public:
  DracoMesh(const Document& document, spec::Model& model, int view, Allowance& allowance)
      : document_(&document), model_(&model), view_(view), allowance_(&allowance) {
    const std::string_view bytes = document.view_bytes(view);
    // For its metadata and code tables. Any number of views may cover the same bytes.
    allowance.spend(bytes.size(), 16);
    draco::DecoderBuffer stream;
    stream.Init(bytes.data(), bytes.size());
    draco::DecoderBuffer ahead = stream;
    draco::DracoHeader header{};
    if (!draco::PointCloudDecoder::DecodeHeader(&ahead, &header).ok()) refuse("is damaged");
    if (header.version_major != 2 || header.version_minor != 2) {
      refuse(fmt::format("has version {}.{}, and needs 2.2", header.version_major,
                         header.version_minor));
    }
    const bool is_decoded = header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING
                                ? decode<draco::MeshSequentialDecoder>(stream)
                                : decode<draco::MeshEdgebreakerDecoder>(stream);
    if (!is_decoded) refuse("is damaged");
  }

  /// They are 32 bits wide, since the type that the file states may be too narrow for the points.
  [[nodiscard]] int add_indices() {
    constexpr std::size_t face_bytes = 3 * sizeof(std::uint32_t);
    allowance_->spend(mesh_.num_faces(), face_bytes);
    std::vector<unsigned char> bytes(mesh_.num_faces() * face_bytes);
    for (std::uint32_t face = 0; face < mesh_.num_faces(); ++face) {
      const auto& [a, b, c] = mesh_.face(draco::FaceIndex(face));
      const std::array<std::uint32_t, 3> points{a.value(), b.value(), c.value()};
      std::memcpy(&bytes[face * face_bytes], points.data(), face_bytes);
    }
    spec::Accessor accessor;
    accessor.width = 1;
    accessor.dense.component_type = spec::uint32;
    accessor.count = std::size_t{3} * mesh_.num_faces();
    return add(accessor, bytes);
  }

  /// The attribute `id`, in the form that the accessor `stated` describes.
  [[nodiscard]] int add_attribute(int id, int stated) {
    const auto [entry, is_new] = accessors_.try_emplace({id, stated});
    if (!is_new) return entry->second;
    const draco::PointAttribute* attribute = mesh_.GetAttributeByUniqueId(id);
    if (attribute == nullptr) refuse(fmt::format("lacks attribute {}", id));
    const auto& form = document_->item(model_->accessors, stated, "accessor");
    spec::Accessor accessor;
    accessor.width = form.width;
    accessor.dense.component_type = form.dense.component_type;
    accessor.normalized = form.normalized;
    accessor.count = mesh_.num_points();
    const std::vector<unsigned char> bytes = elements(*attribute, accessor);
    entry->second = add(accessor, bytes);
    return entry->second;
  }

 private:
  template <class Method>
  [[nodiscard]] bool decode(draco::DecoderBuffer& stream) {
    try {
      const draco::DecoderOptions options;
      return MeteredDecoder<Method>(*allowance_).Decode(options, &stream, &mesh_).ok();
    } catch (const std::bad_alloc&) {
      return false;
    } catch (const std::logic_error&) {
      return false;
    }
  }

  [[nodiscard]] std::vector<unsigned char> elements(const draco::PointAttribute& attribute,
                                                    const spec::Accessor& form) {
    switch (form.dense.component_type) {
      case spec::int8:
        return elements_as<std::int8_t>(attribute, form);
      case spec::uint8:
        return elements_as<std::uint8_t>(attribute, form);
      case spec::int16:
        return elements_as<std::int16_t>(attribute, form);
      case spec::uint16:
        return elements_as<std::uint16_t>(attribute, form);
      case spec::uint32:
        return elements_as<std::uint32_t>(attribute, form);
      case spec::float32:
        return elements_as<float>(attribute, form);
      default:
        refuse(fmt::format("is read as the unknown component type {}", form.dense.component_type));
    }
  }

  template <class Number>
  [[nodiscard]] std::vector<unsigned char> elements_as(const draco::PointAttribute& attribute,
                                                       const spec::Accessor& form) {
    const int width = form.width;
    if (width > attribute.num_components()) {
      refuse(fmt::format("has under {} numbers to an element of attribute {}", width,
                         attribute.unique_id()));
    }
    if (!attribute.is_mapping_identity() && attribute.indices_map_size() < form.count) {
      refuse("is damaged");
    }
    // Draco hands out its own normalized integers as fractions.
    const bool is_fraction =
        draco::IsDataTypeIntegral(attribute.data_type()) ? attribute.normalized() : form.normalized;
    allowance_->spend(form.count, width * sizeof(Number));
    std::vector<unsigned char> bytes(form.count * width * sizeof(Number));
    std::vector<double> numbers(width);
    for (std::uint32_t point = 0; point < form.count; ++point) {
      const draco::AttributeValueIndex at = attribute.mapped_index(draco::PointIndex(point));
      if (at.value() >= attribute.size() ||
          !attribute.ConvertValue(at, static_cast<std::int8_t>(width), numbers.data())) {
        refuse("is damaged");
      }
      for (int component = 0; component < width; ++component) {
        const auto number = narrowed<Number>(numbers[component], is_fraction);
        std::memcpy(&bytes[(std::size_t{point} * width + component) * sizeof number], &number,
                    sizeof number);
      }
    }
    return bytes;
  }

  template <class Number>
  [[nodiscard]] Number narrowed(double number, bool is_fraction) const {
    using Limits = std::numeric_limits<Number>;
    if constexpr (Limits::is_integer) {
      if (std::isnan(number)) refuse("holds NaN");
      number = std::clamp<double>(std::round(is_fraction ? number * Limits::max() : number),
                                  Limits::lowest(), Limits::max());
    }
    return static_cast<Number>(number);
  }

  [[nodiscard]] int add(spec::Accessor accessor, const std::vector<unsigned char>& bytes) {
    accessor.dense.buffer_view = static_cast<int>(model_->buffer_views.size());
    store_in_new_buffer(*model_, model_->buffer_views.emplace_back(), bytes);
    model_->accessors.push_back(accessor);
    return static_cast<int>(model_->accessors.size()) - 1;
  }

  [[noreturn]] void refuse(const std::string& cause) const {
    document_->refuse(fmt::format("the Draco data in buffer view {} {}", view_, cause));
  }

  const Document* document_;
  spec::Model* model_;
  int view_;
  Allowance* allowance_;
  draco::Mesh mesh_;
  std::map<std::pair<int, int>, int> accessors_;  ///< By the arguments of add_attribute().
};

}  // namespace

void decode_draco(const Document& document, spec::Model& model, int view,
                  const std::vector<spec::Primitive*>& primitives, Allowance& allowance) {
  DracoMesh mesh(document, model, view, allowance);
  const int indices = mesh.add_indices();
  for (spec::Primitive* primitive : primitives) {
    primitive->indices = indices;
    primitive->mode = spec::triangles;  // Draco keeps a strip as its triangles.
    const Value& ids =
        member(member(primitive->extensions, std::string(draco_extension)), "attributes");
    for (auto& [name, accessor] : primitive->attributes) {
      if (ids.contains(name)) accessor = mesh.add_attribute(index_in(member(ids, name)), accessor);
    }
  }
}

}  // namespace tessarun::scene::gltf
