// A material as its file describes it, with textures, and the Material that this comes to.
#pragma once

#include <array>
#include <memory>
#include <optional>

#include "common/io/bytes.hpp"
#include "common/scene/materials/image.hpp"
#include "common/scene/materials/material.hpp"

namespace tessarun::scene {

inline constexpr Rgb mid_grey{0.5F, 0.5F, 0.5F};

struct ImageFile {
  Bytes bytes;  ///< Which Image can decode.
  std::string name;
};

/// A point's texture coordinates: u and v of one set, then of another.
using Place = std::array<float, 4>;

struct Texture {
  enum class Wrap : std::uint8_t { repeat, clamp, mirror };

  std::shared_ptr<const ImageFile> file;  ///< Null for no texture.
  bool uses_second_set = false;
  /// Each takes (u, v, 1) to a share of the image, from its left and from its top.
  Vector across{1, 0, 0};
  Vector down{0, 1, 0};
  std::array<Wrap, 2> wraps{};
  bool is_blocky = false;  ///< Its pixels are enlarged as squares.

  /// Shares of the image, from its left and from its top. A `step` is a difference of places.
  [[nodiscard]] std::array<double, 2> point_at(const Place& place, bool is_step = false) const {
    const int first = uses_second_set ? 2 : 0;
    const Vector given{place[first], place[first + 1], is_step ? 0.0 : 1.0};
    return {dot(across, given), dot(down, given)};
  }
};

struct Surface {
  Rgb colour = mid_grey;
  Rgb emission;
  bool emits_from_back = false;
  /// The share that is not holes. Without one, the alpha of textures and vertices is ignored too.
  std::optional<float> alpha;
  std::optional<float> alpha_cutoff;
  float glazing = 0;                 ///< The share of that which is glass.
  std::optional<Rgb> transmittance;  ///< Of the glass, unless that is the colour.
  bool bounds_solid = false;         ///< As in Material.
  Rgb unabsorbed{1, 1, 1};           ///< Within that solid.

  // Each multiplies its value.
  Texture colour_map;
  Texture emission_map;
  Texture alpha_map;  ///< Its alpha, or else its grey. It replaces the colour map's alpha.
  Texture glazing_map;

  // Only films use these.
  Texture normal_map;
  float normal_scale = 1;  ///< Multiplies its two tangential parts.
  Texture occlusion_map;   ///< Its red is the share of the ambient light that arrives.
  float occlusion_strength = 1;
  bool is_unlit = false;  ///< It shows its colour in any light.

  Rgba mean_tint;  ///< Of the vertices. Only the first rules use it.

  /// Those that make its Mixture.
  [[nodiscard]] std::array<const Texture*, 4> maps() const {
    return {&colour_map, &emission_map, &alpha_map, &glazing_map};
  }
  [[nodiscard]] bool is_textured() const {
    return normal_map.file || occlusion_map.file ||
           std::ranges::any_of(maps(), [](const Texture* map) { return map->file != nullptr; });
  }
};

/// A Material with each value times the share of the surface that has it. Unlike Materials, these
/// can be averaged.
struct Mixture {
  Vector reflected;
  Vector emitted;
  Vector transmitted;
  double coverage = 0;
  double glazing = 0;

  void add(const Mixture& other, double weight);
  [[nodiscard]] Material material() const;
  /// With what the surface says of its sides.
  [[nodiscard]] Material material(const Surface& surface) const;
};

/// What a surface's textures hold at one point. The defaults stand for no texture.
struct Texels {
  Rgba colour;  ///< With the alpha map's alpha, if there is one.
  Rgb emission{1, 1, 1};
  float glazing = 1;
};

/// The one rule, for both workloads, by which textures and vertex colours make a material.
[[nodiscard]] Mixture mixture_of(const Surface& surface, const Texels& texels, const Rgba& tint);

/// The surface without textures that comes to this material.
[[nodiscard]] Surface surface_of(const Material& material);

}  // namespace tessarun::scene
