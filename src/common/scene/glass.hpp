#pragma once

#include <array>
#include <vector>

#include "common/scene/materials/material.hpp"

namespace tessarun::scene {

/// The rest of a triangle that has glass.
struct Pane {
  std::array<Vector32, 3> corners;
  Vector32 normal;
  float open = 0;  ///< The share that is holes.
  Rgb transmittance;
  /// It is one of the two faces of a slab, which together pass what one sheet would.
  bool is_half = false;

  /// The share of the light along the unit vector `direction` that gets through.
  [[nodiscard]] Rgb passed(Vector32 direction) const;
};

/// Of a face with some glass. It has no corners yet.
[[nodiscard]] inline Pane pane_of(const Material& material, Vector32 normal) {
  return {.normal = normal,
          .open = std::max(0.0F, 1 - material.glazing / (1 - material.coverage)),
          .transmittance = material.transmittance,
          .is_half = material.bounds_solid != 0};
}

/// The share of the light along `direction` that a face's holes and glass let through.
[[nodiscard]] inline Rgb passed_by(const Material& material, Vector32 normal, Vector32 direction) {
  const Rgb open = Rgb{1, 1, 1} * (1 - material.coverage);
  return material.glazing > 0 ? open * pane_of(material, normal).passed(unit(direction)) : open;
}

/// A picture's ray ends at this many faces with holes or glass, or once it has only this share
/// left.
inline constexpr int most_layers = 256;
inline constexpr float least_visible_share = 1.0F / 1024;

/// Thins the opaque part of one face of a slab, so that both together stop and emit what one would.
void share_with_other_face(Material& material);

/// Sets `is_half` where a pane lies close to one that faces the other way, as the sides of a window
/// modelled as a box do. The scene's diagonal is about 1, which is this many `metres`.
void pair_slab_faces(std::vector<Pane>& panes, double metres);

}  // namespace tessarun::scene
