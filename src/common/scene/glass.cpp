// A pane is a thin slab of refractive index 1.52, which bends no ray. Fresnel's equations give each
// polarisation's share through both surfaces, with all reflections between them, and Beer's law
// the loss on the longer path at a slant. The product is scaled to the file's share at normal
// incidence.

#include "common/scene/glass.hpp"

#include <algorithm>

#include "common/scene/sheets.hpp"

namespace tessarun::scene {
namespace {

constexpr float refractive_index = 1.52F;
// A slab is no thicker than this share of its sheet's width, or than this many metres.
constexpr double thickest_in_widths = 0.05;
constexpr double thickest_in_metres = 0.03;
constexpr float thinnest = 5e-6F;

constexpr float through_clear_slab(float outer_cosine, float inner_cosine) {
  const auto through = [](float a, float b) { return 2 * a * b / (a * a + b * b); };
  return (through(outer_cosine, refractive_index * inner_cosine) +
          through(inner_cosine, refractive_index * outer_cosine)) /
         2;
}

}  // namespace

Rgb Pane::passed(Vector32 direction) const {
  constexpr float head_on = through_clear_slab(1, 1);
  const float cosine = std::min(std::abs(dot(direction, normal)), 1.0F);
  const float inner_cosine =
      std::sqrt(1 - (1 - cosine * cosine) / (refractive_index * refractive_index));
  const float unreflected = through_clear_slab(cosine, inner_cosine) / head_on;
  const auto channel = [&](float share) {
    const float unabsorbed = std::pow(std::min(share / head_on, 1.0F), 1 / inner_cosine - 1);
    const float whole = open + (1 - open) * share * unreflected * unabsorbed;
    return is_half ? std::sqrt(whole) : whole;
  };
  const float red = channel(transmittance.x);
  if (transmittance.x == transmittance.y && transmittance.x == transmittance.z)
    return {red, red, red};
  return {red, channel(transmittance.y), channel(transmittance.z)};
}

void share_with_other_face(Material& material) {
  if (material.coverage == 0) return;
  const float coverage = 1 - std::sqrt(1 - material.coverage);
  material.emission = material.emission * (material.coverage / coverage);
  material.coverage = coverage;
}

void pair_slab_faces(std::vector<Pane>& panes, double metres) {
  if (panes.empty()) return;
  const std::vector<Corners32> triangles = corners_of_all(panes);
  const RayScene rays(triangles, Isa::portable);
  const Sheets sheets(triangles);
  for (Pane& pane : panes) {
    const auto [a, b, c] = pane.corners;
    const double width = std::sqrt(sheets.all[sheets.of_triangle[&pane - panes.data()]].area);
    const auto thickest = static_cast<float>(
        std::max(thickest_in_widths * width, std::min(thickest_in_metres / metres, 0.1)));
    // Either way, since a slab may be wound inside out.
    for (const Vector32 direction : {-pane.normal, pane.normal}) {
      const auto hit = rays.first_hit((a + b + c) / 3, direction, thinnest, thickest);
      pane.is_half |= hit && dot(panes[hit->triangle].normal, pane.normal) < -0.9F;
    }
  }
}

}  // namespace tessarun::scene
