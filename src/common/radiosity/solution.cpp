#include "common/radiosity/solution.hpp"

namespace tessarun::radiosity {

void Illumination::blend(const Estimate& estimate) {
  samples += estimate.samples;
  const float share = static_cast<float>(estimate.samples) / static_cast<float>(samples);
  irradiance = irradiance * (1 - share) + estimate.irradiance * share;
  spread += (estimate.spread - spread) * share;
  for (int end = 0; end < 2; ++end) tilt[end] += (estimate.tilt[end] - tilt[end]) * share;
  if (const std::uint32_t groups = estimate.samples / samples_per_group - 1; groups > 0) {
    variance_groups += static_cast<float>(groups);
    variance += (estimate.variance - variance) * static_cast<float>(groups) / variance_groups;
  }
}

Vector32 Solution::relative_slope(const Model& model, ElementId leaf) const {
  const float scale =
      illuminations[leaf].tilt_scale(model.problem.material_of(tree[leaf].patch).reflectance);
  if (scale == 0) return {};
  const auto [a, b, c] = tree.corners_of(leaf);
  const Vector normal = cross(b - a, c - a);
  const auto [at_b, at_c] = illuminations[leaf].tilt;
  const Vector slope =
      (cross(c - a, normal) * (2 * at_b + at_c) + cross(normal, b - a) * (at_b + 2 * at_c)) /
      std::max(dot(normal, normal), 1e-100);
  return (slope * scale).as<float>();
}

}  // namespace tessarun::radiosity
