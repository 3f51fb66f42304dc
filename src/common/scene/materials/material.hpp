#pragma once

#include <cstdint>

#include "common/scene/vector.hpp"

namespace tessarun::scene {

/// A surface is a fine mixture of an opaque part, glass and holes.
struct Material {
  Rgb reflectance;     ///< Of the opaque part, on both sides; 0 to 1.
  Rgb emission;        ///< Of the opaque part's front.
  float coverage = 1;  ///< The share that is opaque.
  float glazing = 0;   ///< The share that is glass.
  Rgb transmittance;   ///< Of the glass, at normal incidence.
  std::uint16_t emits_from_back = 0;
  /// A ray crosses two faces of a solid, which together pass the transmittance.
  std::uint16_t bounds_solid = 0;

  /// For a picture that draws a face whole or not at all.
  [[nodiscard]] bool is_drawn() const {
    return coverage + glazing >= 0.25F && (coverage > glazing || largest(emission) > 0);
  }
  /// The opaque share of what is not holes. Requires some.
  [[nodiscard]] float drawn_share() const { return coverage / (coverage + glazing); }
};

}  // namespace tessarun::scene
