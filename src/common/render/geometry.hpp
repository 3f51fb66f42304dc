#pragma once

// All that is drawn lies in unit space, where the scene's box is centred and has a diagonal of at
// most 1. Light keeps the scene's photometric scale.

#include <bit>
#include <cstdint>
#include <vector>

#include "common/scene/luminaires/photometry.hpp"
#include "common/scene/materials/filtered_surfaces.hpp"
#include "common/scene/ray_scene.hpp"
#include "common/store/raw_vector.hpp"

namespace tessarun::render {

using scene::Rgb;
using scene::Vector;
using scene::Vector32;

inline constexpr std::uint32_t no_finish = ~std::uint32_t{0};

struct Facet {
  /// The normal at each corner or, in a baked scene, the radiosity.
  std::array<Vector32, 3> at_corners;
  Vector32 normal;
  float area = 0;
  std::uint32_t material = 0;
  std::uint32_t part = 0;            ///< From 1, or 0 if it never moves.
  std::uint32_t finish = no_finish;  ///< If it has one, that stands for its material.
  /// Four times the height of the curved surface that its normals describe, over the middle of the
  /// edge opposite each corner. Shadow rays start there, or a coarse mesh would show its facets at
  /// the edge of its own shadow (Hanika, 2021).
  Vector32 bulges;
};

/// For a facet with textures, vertex colours, holes, glass or a back that emits.
struct Finish {
  std::array<scene::Place, 3> places{};
  std::array<scene::Rgba, 3> tints;
  std::array<Vector32, 2> gradients;  ///< See scene::gradients_of().
  std::uint32_t surface = 0;
  bool is_opaque = true;
  bool is_half = false;  ///< As scene::Pane.
};

struct Material {
  Rgb albedo;
  Rgb emission;  ///< Of the front.
};

/// What stays the same in every frame.
struct Geometry {
  std::vector<scene::Corners32> triangles;
  std::vector<Facet> facets;  ///< By triangle.
  std::vector<Material> materials;
  std::vector<std::uint32_t> part_starts;
  /// A radiosity result shows its own light, and the backs of its faces are invisible.
  bool is_baked = false;
  std::vector<Finish> finishes;
  scene::FilteredSurfaces surfaces;
  bool is_opaque = true;  ///< All its finishes are.
  scene::Luminaires luminaires;

  [[nodiscard]] scene::RayScene::Rays camera_rays() const {
    return is_baked ? scene::RayScene::Rays::fronts : scene::RayScene::Rays::coherent;
  }

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_raw(archive, triangles, facets, materials, part_starts, is_baked, finishes,
                  is_opaque);
    archive& surfaces& luminaires;
  }
};

enum class Method : std::uint8_t { tuned, reference };

/// How light becomes pixels: gain * (albedo * (ambient + irradiance) + glow), where 1 is white.
struct Shading {
  float gain = 1;
  /// Lux on a surface that faces `ambient_source`. One that faces away gets a quarter.
  float ambient = 0;
  Vector32 ambient_source{0, 1, 0};
  Vector32 up{0, 1, 0};
  Rgb background;
  int samples = 1;
  bool shadows = false;
  Method method = Method::tuned;

  /// Where in its pixel a sample lies: a Hammersley set, centred in its strata.
  [[nodiscard]] std::array<float, 2> sample_place(int sample) const {
    const auto count = static_cast<float>(samples);
    float down = 0.5F / static_cast<float>(std::bit_ceil(static_cast<unsigned>(samples)));
    float step = 0.5F;
    for (int bits = sample; bits > 0; bits /= 2, step /= 2)
      down += step * static_cast<float>(bits % 2);
    return {(static_cast<float>(sample) + 0.5F) / count, down};
  }

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_raw(archive, gain, ambient, ambient_source, up, background, samples, shadows, method);
  }
};

}  // namespace tessarun::render
