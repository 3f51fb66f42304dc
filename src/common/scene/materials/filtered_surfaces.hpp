#pragma once

#include <boost/serialization/shared_ptr.hpp>
#include <boost/serialization/string.hpp>
#include <boost/serialization/vector.hpp>

#include "common/scene/materials/mipmap.hpp"
#include "common/store/raw_vector.hpp"

namespace tessarun::scene {

// For messages. An image file that several textures share is sent once, and as it was stored.

void serialize(auto& archive, ImageFile& file, unsigned /*version*/) {
  archive& file.bytes& file.name;
}

void serialize(auto& archive, Texture& texture, unsigned /*version*/) {
  archive& texture.file;
  serialize_raw(archive, texture.uses_second_set, texture.across, texture.down, texture.wraps,
                texture.is_blocky);
}

void serialize(auto& archive, Surface& surface, unsigned /*version*/) {
  serialize_raw(archive, surface.colour, surface.emission, surface.emits_from_back, surface.alpha,
                surface.alpha_cutoff, surface.glazing, surface.transmittance, surface.bounds_solid,
                surface.unabsorbed, surface.normal_scale, surface.occlusion_strength,
                surface.is_unlit);
  archive& surface.colour_map& surface.emission_map& surface.alpha_map& surface.glazing_map;
  archive& surface.normal_map& surface.occlusion_map;
}

/// Surfaces with their textures ready for pictures. Copies share the pixels.
class FilteredSurfaces {
 public:
  FilteredSurfaces() = default;
  /// Throws InputError if a texture is damaged.
  explicit FilteredSurfaces(std::vector<Surface> surfaces) : surfaces_(std::move(surfaces)) {
    decode();
  }

  [[nodiscard]] const Surface& operator[](std::uint32_t surface) const {
    return surfaces_[surface];
  }
  [[nodiscard]] Mixture at(std::uint32_t surface, const Footprint& footprint,
                           const Rgba& tint = {}) const;

  /// The normal that its map gives: x is to the image's right, y to its top, and z is the surface's
  /// own normal. Of any length. Requires a map.
  [[nodiscard]] Vector32 normal_at(std::uint32_t surface, const Footprint& footprint) const;
  /// The share of the ambient light that arrives.
  [[nodiscard]] float openness_at(std::uint32_t surface, const Footprint& footprint) const;

  /// Whether it has neither holes nor glass, but for holes that vertex colours may make.
  [[nodiscard]] bool is_opaque(std::uint32_t surface) const;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& surfaces_;
    if constexpr (Archive::is_loading::value) decode();
  }

 private:
  /// Null for no texture.
  struct Mipmaps {
    std::shared_ptr<const Mipmap> colours, emissions, alphas, glazings, normals, occlusions;
  };

  void decode();

  std::vector<Surface> surfaces_;
  std::vector<Mipmaps> mipmaps_;  ///< By surface.
};

}  // namespace tessarun::scene
