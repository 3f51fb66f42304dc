#include "common/scene/materials/surface.hpp"

#include <algorithm>

namespace tessarun::scene {
namespace {

// A share this near 0 or 1 is that, which spares the rays a test.
constexpr double negligible_share = 1e-3;
// Light leaves from the opaque part, so glass that glows needs a little of one.
constexpr double least_coverage_of_emitters = 0.02;

float as_share(double value) { return static_cast<float>(std::clamp(value, 0.0, 1.0)); }
Rgb shares(Vector values) { return {as_share(values.x), as_share(values.y), as_share(values.z)}; }

}  // namespace

void Mixture::add(const Mixture& other, double weight) {
  reflected += other.reflected * weight;
  emitted += other.emitted * weight;
  transmitted += other.transmitted * weight;
  coverage += other.coverage * weight;
  glazing += other.glazing * weight;
}

Material Mixture::material() const {
  double opaque = coverage < negligible_share ? 0 : coverage;
  if (largest(emitted) > 0)
    opaque = std::max(opaque, least_coverage_of_emitters * (coverage + glazing));
  if (opaque > 1 - negligible_share) opaque = 1;
  Material material{.coverage = static_cast<float>(opaque)};
  if (opaque > 0) {
    material.reflectance = shares(reflected / opaque);
    material.emission = (emitted / opaque).as<float>();
  }
  if (const double glass = std::min(glazing, 1 - opaque); glass > negligible_share) {
    material.glazing = static_cast<float>(glass);
    material.transmittance = shares(transmitted / glass);
  }
  return material;
}

Material Mixture::material(const Surface& surface) const {
  Material sided = material();
  sided.emits_from_back = surface.emits_from_back ? 1 : 0;
  sided.bounds_solid = surface.bounds_solid ? 1 : 0;
  return sided;
}

Mixture mixture_of(const Surface& surface, const Texels& texels, const Rgba& tint) {
  const Rgba base = Rgba{surface.colour, surface.alpha.value_or(1)} * texels.colour * tint;
  double alpha = surface.alpha ? base.alpha : 1;
  if (surface.alpha_cutoff) alpha = alpha >= *surface.alpha_cutoff ? 1 : 0;
  const double glazing = alpha * surface.glazing * texels.glazing;
  return {
      .reflected = base.colour.as<double>() * (alpha - glazing),
      .emitted = (surface.emission * texels.emission).as<double>() * alpha,
      .transmitted =
          (surface.transmittance.value_or(base.colour) * surface.unabsorbed).as<double>() * glazing,
      .coverage = alpha - glazing,
      .glazing = glazing};
}

Surface surface_of(const Material& material) {
  const float alpha = material.coverage + material.glazing;
  if (alpha == 0) return {.alpha = 0};
  return {.colour = material.reflectance,
          .emission = material.emission * material.drawn_share(),
          .emits_from_back = material.emits_from_back != 0,
          .alpha = alpha,
          .glazing = material.glazing / alpha,
          .transmittance = material.transmittance,
          .bounds_solid = material.bounds_solid != 0};
}

}  // namespace tessarun::scene
