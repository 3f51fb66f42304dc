#pragma once

// The solver works in unit space: the scene is centred, and its diagonal is between 1/2 and 1. Only
// wide ground round a small building reaches farther.

#include <cstdint>
#include <vector>

#include "common/daylight/sky.hpp"
#include "common/scene/glass.hpp"
#include "common/scene/scene.hpp"
#include "common/store/raw_vector.hpp"
#include "common/system/isa.hpp"

namespace tessarun::radiosity {

using scene::Pane;
using scene::Rgb;
using scene::Vector;
using scene::Vector32;

/// From the origin, at most.
inline constexpr double farthest_face = 8;

/// Rays see each face about this far along its normal, so that of two faces back to back they hit
/// the one that faces them. Problem::shift_of() orders the faces that lie in each other.
inline constexpr float face_shift = 1e-6F;
/// Rays start this far above a face. Faces that are nearer to each other than this touch.
inline constexpr float ray_gap = 5e-6F;

/// A contact this many times as long as Problem::finest_detail is a wall's, and cuts any element.
inline constexpr float wall_in_details = 4;

/// A large face that lies flat within this height of another covers it, as a picture does a wall.
inline constexpr float cover_height = 2e-3F;

enum class Layer : std::uint8_t { front, back, on_emitter };

/// One side of the opaque part of a triangle.
struct Patch {
  std::array<Vector32, 3> corners;
  Vector32 normal;
  float area = 0;
  std::uint32_t material = 0;
  Layer layer = Layer::front;

  [[nodiscard]] Vector32 centre() const { return (corners[0] + corners[1] + corners[2]) / 3; }
  [[nodiscard]] float longest_edge() const {
    const auto& [a, b, c] = corners;
    return std::max({length(b - a), length(c - b), length(a - c)});
  }
};

/// As scene::Lamp, in unit space.
struct Lamp {
  Vector32 position;
  Vector32 axis;
  Rgb intensity;
  float inner_cosine = 0;
  float outer_cosine = 0;
  float inverse_range_squared = 0;  ///< 0 if it never ends.
  std::int32_t mount = -1;

  /// As in Problem::light_from(), but for a luminaire's pattern.
  [[nodiscard]] Rgb irradiance(Vector32 to_lamp, Vector32 normal) const {
    const float distance = std::max(length(to_lamp), ray_gap);
    const float fade = std::clamp((-dot(axis, to_lamp) / distance - outer_cosine) /
                                      std::max(inner_cosine - outer_cosine, 1e-3F),
                                  0.0F, 1.0F);
    // The window that KHR_lights_punctual recommends.
    const float reach = std::min(distance * distance * inverse_range_squared, 1.0F);
    return intensity * ((1 - reach * reach) * fade * fade * std::max(dot(normal, to_lamp), 0.0F) /
                        (distance * distance * distance));
  }
};

struct Sun {
  Vector32 direction;
  Rgb irradiance;
};

enum class Method : std::uint8_t { tuned, reference };

struct Problem {
  std::vector<Patch> patches;
  std::vector<Pane> panes;
  std::vector<scene::Material> materials;
  std::vector<Lamp> lamps;
  std::vector<Sun> suns;
  Rgb sky;                       ///< What the upper hemisphere gives a surface that faces `up`.
  daylight::SkyShape sky_shape;  ///< Normalised.
  Vector32 sky_sun;              ///< Where that has its sun.
  Rgb ground;                    ///< The exitance of the lower hemisphere.
  scene::Luminaires luminaires;
  Vector32 up;
  /// An element whose edges are all shorter is cut only by walls.
  float finest_detail = 0;
  std::uint64_t seed = 1;
  Method method = Method::tuned;
  /// Embree's, and the same on all ranks, since its answers differ in the last bit between them.
  Isa isa = Isa::portable;

  [[nodiscard]] const scene::Material& material_of(std::uint32_t patch) const {
    return materials[patches[patch].material];
  }
  [[nodiscard]] bool reflects(std::uint32_t patch) const {
    return sum(material_of(patch).reflectance) > 0;
  }

  /// Irradiance, unshadowed, at the other end of `to_lamp` on a surface with this normal.
  [[nodiscard]] Rgb light_from(const Lamp& lamp, Vector32 to_lamp, Vector32 normal) const {
    const Rgb light = lamp.irradiance(to_lamp, normal);
    return sum(light) > 0 ? light * luminaires.share_towards(lamp.mount, -to_lamp) : light;
  }

  [[nodiscard]] bool emits(std::uint32_t patch) const {
    return sum(material_of(patch).emission) > 0;
  }
  /// A front hides a back that it lies in, an emitter hides both, and a panel a glowing ceiling.
  [[nodiscard]] float shift_of(std::uint32_t patch) const {
    const Layer layer = patches[patch].layer;
    if (emits(patch)) return face_shift * (layer == Layer::on_emitter ? 4.0F : 2.0F);
    return face_shift * (layer == Layer::back ? 0.5F : 1.0F);
  }

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_raw(archive, patches, panes, materials, lamps, suns, sky, up, finest_detail, seed,
                  method, isa, sky_shape, sky_sun, ground);
    archive& luminaires;
  }
};

}  // namespace tessarun::radiosity
