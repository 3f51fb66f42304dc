#include "common/render/sequence/procedural_lights.hpp"

#include <numbers>

#include "common/math/random.hpp"

namespace tessarun::render {
namespace {

constexpr int clusters = 6;
// Up to this many, more lights mean shorter ranges; past it, more lights on each pixel.
constexpr int lights_that_fill = 256;
constexpr double lights_on_a_pixel = 4;

/// Close to sin(2 pi turns), and the same with every maths library.
float wave(double turns) {
  const double place = 2 * (turns - std::floor(turns)) - 1;
  return static_cast<float>(4 * place * (std::abs(place) - 1));
}

Vector random_in_cube(KeyedRandom& random) {
  return Vector{random.unit(), random.unit(), random.unit()} * 2 - Vector{1, 1, 1};
}

/// About `clearance` in front of a surface.
Vector random_place_near_surface(const SceneProbe& probe, double clearance, KeyedRandom& random) {
  Vector from;
  for (int attempt = 0; attempt < 16; ++attempt) {
    from = probe.room().centre +
           random_in_cube(random) * probe.room().half_size * (probe.is_indoors() ? 0.95 : 1.1);
    const Vector direction = unit(random_in_cube(random));
    const auto [distance, is_back] = probe.cast(from, direction);
    if (!is_back && distance < probe.size() / 2)
      return from + direction * std::max(distance - clearance, probe.is_indoors() ? 0 : -clearance);
  }
  return from;
}

Rgb colour_of(double hue) {
  const Rgb waves{wave(hue), wave(hue + 1.0 / 3), wave(hue + 2.0 / 3)};
  return Rgb{0.6F, 0.55F, 0.5F} + waves * 0.45F;
}

}  // namespace

ProceduralLights::ProceduralLights(const SceneProbe& probe, int count, std::uint64_t seed,
                                   float white) {
  if (count == 0) return;
  const scene::Room& room = probe.room();
  const Vector half = room.half_size;
  const double area = 8 * dot(half, Vector{half.y, half.z, half.x});
  const double range =
      std::sqrt(lights_on_a_pixel * area / (std::numbers::pi * std::min(count, lights_that_fill)));
  const double clearance = 0.4 * std::min(range, 0.25 * probe.size());
  const double brightness =
      0.5 * white * clearance * clearance / std::max(1.0, 1.0 * count / lights_that_fill);

  KeyedRandom random(seed, {'l'});
  std::array<Vector, clusters> cluster_centres;
  for (Vector& centre : cluster_centres)
    centre = random_place_near_surface(probe, clearance, random);
  for (int index = 0; index < count; ++index) {
    const bool is_in_cluster = index % 2 == 1;
    const Vector cluster = cluster_centres[index / 2 % clusters];
    Vector home = random_place_near_surface(probe, clearance, random);
    for (int attempt = 0; is_in_cluster && attempt < 24; ++attempt) {
      const Vector other = random_place_near_surface(probe, clearance, random);
      if (length(other - cluster) < length(home - cluster)) home = other;
    }
    const double reach = range * (0.7 + 0.6 * random.unit());
    const double hue = is_in_cluster
                           ? 1.0 * (index / 2 % clusters) / clusters + 0.15 * random.unit()
                           : random.unit();
    Light light{home.as<float>(), static_cast<float>(1 / (reach * reach)),
                colour_of(hue) * static_cast<float>(brightness * (is_in_cluster ? 0.6 : 1))};
    if (index >= count - count / 4) {
      // Fades from 26 to 37 degrees.
      light = {.position = light.position,
               .inverse_range_squared = light.inverse_range_squared,
               .intensity = light.intensity * 4,
               .cone_scale = 10,
               .axis = unit(random_in_cube(random) * 0.6 - room.up).as<float>(),
               .cone_offset = -8};
    }
    const Vector sway = (Vector{1, 1, 1} - room.up * room.up * 0.7) * (0.7 * clearance);
    lights_.push_back({.light = light,
                       .sway = sway.as<float>(),
                       .turns_per_second = Vector{0.3, 0.3, 0.3} + random_in_cube(random) * 0.2,
                       .phase = random_in_cube(random)});
  }
}

void ProceduralLights::add_lights(double seconds, std::vector<Light>& lights) const {
  for (const MovingLight& moving : lights_) {
    const Vector turns = moving.phase + moving.turns_per_second * seconds;
    lights.push_back(moving.light);
    lights.back().position += moving.sway * Vector32{wave(turns.x), wave(turns.y), wave(turns.z)};
  }
}

}  // namespace tessarun::render
