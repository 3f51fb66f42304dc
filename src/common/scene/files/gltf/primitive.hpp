#pragma once

#include <array>
#include <optional>

#include "common/scene/files/gltf/accessor.hpp"
#include "common/scene/materials/image.hpp"

namespace tessarun::scene::gltf {

/// The triangles of a list, a strip or a fan, in the mesh's own coordinates. Points and lines have
/// none. The document must outlive it.
class Primitive {
 public:
  /// Requires has_positions(source).
  Primitive(const Document& document, const spec::Primitive& source);

  [[nodiscard]] static bool has_positions(const spec::Primitive& source) {
    return source.attributes.contains("POSITION");
  }

  [[nodiscard]] const spec::Primitive& source() const { return *source_; }
  [[nodiscard]] std::size_t triangle_count() const;
  [[nodiscard]] std::array<std::size_t, 3> vertices(std::size_t triangle) const;
  [[nodiscard]] std::array<Vector, 3> corners(std::size_t triangle) const;

  /// Nothing if it has none of this name.
  [[nodiscard]] std::optional<Accessor> attribute(const std::string& name, int least_width) const;

  /// COLOR_0. Nothing if there is none.
  [[nodiscard]] std::optional<Rgba> tint(std::size_t vertex) const;

  /// Of COLOR_0, by area. Nothing if there is none.
  [[nodiscard]] std::optional<Rgba> mean_vertex_colour() const;

 private:
  const Document* document_;
  const spec::Primitive* source_;
  Accessor positions_;
  std::optional<Accessor> indices_;
  std::optional<Accessor> colours_;
};

}  // namespace tessarun::scene::gltf
