#include "common/scene/files/gltf/primitive.hpp"

#include <fmt/format.h>

namespace tessarun::scene::gltf {

Primitive::Primitive(const Document& document, const spec::Primitive& source)
    : document_(&document),
      source_(&source),
      positions_(document, source.attributes.at("POSITION"), 3),
      colours_(attribute("COLOR_0", 3)) {
  if (source.indices == -1) return;
  indices_.emplace(document, source.indices, 1);
  const int type = document.model().accessors[source.indices].dense.component_type;
  if (type != spec::uint8 && type != spec::uint16 && type != spec::uint32) {
    document.refuse(fmt::format("the indices in accessor {} are not unsigned", source.indices));
  }
}

std::size_t Primitive::triangle_count() const {
  const std::size_t count = indices_ ? indices_->size() : positions_.size();
  switch (source_->mode) {
    case spec::triangles:
      return count / 3;
    case spec::triangle_strip:
    case spec::triangle_fan:
      return count < 3 ? 0 : count - 2;
    default:
      return 0;
  }
}

std::array<std::size_t, 3> Primitive::vertices(std::size_t triangle) const {
  std::array<std::size_t, 3> places{3 * triangle, 3 * triangle + 1, 3 * triangle + 2};
  if (source_->mode == spec::triangle_strip) {
    places = {triangle, triangle + 1 + triangle % 2, triangle + 2 - triangle % 2};
  } else if (source_->mode == spec::triangle_fan) {
    places = {0, triangle + 1, triangle + 2};
  }
  if (indices_) {
    for (std::size_t& place : places) place = static_cast<std::size_t>(indices_->number(place));
  }
  return places;
}

std::array<Vector, 3> Primitive::corners(std::size_t triangle) const {
  const auto [a, b, c] = vertices(triangle);
  return {positions_.vector(a), positions_.vector(b), positions_.vector(c)};
}

std::optional<Accessor> Primitive::attribute(const std::string& name, int least_width) const {
  const auto entry = source_->attributes.find(name);
  if (entry == source_->attributes.end()) return std::nullopt;
  return Accessor(*document_, entry->second, least_width);
}

std::optional<Rgba> Primitive::tint(std::size_t vertex) const {
  if (!colours_) return std::nullopt;
  return Rgba{colours_->vector(vertex).as<float>(),
              static_cast<float>(colours_->width() > 3 ? colours_->number(vertex, 3) : 1)};
}

std::optional<Rgba> Primitive::mean_vertex_colour() const {
  if (!colours_) return std::nullopt;
  const Accessor& colours = *colours_;
  Vector total;
  double total_alpha = 0;
  double total_weight = 0;
  for (std::size_t triangle = 0; triangle < triangle_count(); ++triangle) {
    const auto [a, b, c] = corners(triangle);
    const double weight = length(cross(b - a, c - a));
    for (const std::size_t vertex : vertices(triangle)) {
      total += colours.vector(vertex) * weight;
      total_alpha += (colours.width() > 3 ? colours.number(vertex, 3) : 1) * weight;
      total_weight += weight;
    }
  }
  if (total_weight == 0) return std::nullopt;
  return Rgba{(total / total_weight).as<float>(), static_cast<float>(total_alpha / total_weight)};
}

}  // namespace tessarun::scene::gltf
