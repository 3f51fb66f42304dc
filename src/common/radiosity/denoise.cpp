// An edge-preserving filter on the mesh, like the bilateral filter (Tomasi and Manduchi, 1998) but
// scaled by each value's own variance. In each sweep, the two ends of an edge draw on each other
// with a weight that falls to 0 as their difference reaches a few standard deviations, and the
// noisier end moves more. Each new value is a convex combination of old ones, so none overshoots.

#include "common/radiosity/vertices.hpp"

#include <utility>

#include "common/system/contract.hpp"

namespace tessarun::radiosity {
namespace {

constexpr int sweeps = 4;
// Values that lie this many standard deviations apart are never mixed.
constexpr float largest_step = 4;
// Averaging also bends true gradients, so values with less variance than this barely move.
constexpr float harmless_variance_in_square_tolerances = 10;

struct Blend {
  Rgb light;
  float weights = 0;

  void add(Rgb more, float weight) {
    light += more * weight;
    weights += weight;
  }
};

}  // namespace

void denoise(std::vector<NoisyLight>& values, std::span<const std::uint32_t> corners,
             float tolerance) {
  TESSARUN_EXPECTS(corners.size() % 3 == 0);
  const float harmless = harmless_variance_in_square_tolerances * tolerance * tolerance;
  std::vector<Blend> blends(values.size());
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    for (std::size_t corner = 0; corner < corners.size(); ++corner) {
      const std::uint32_t from = corners[corner];
      const std::uint32_t to = corners[corner - corner % 3 + (corner + 1) % 3];
      const NoisyLight& one = values[from];
      const NoisyLight& other = values[to];
      const float noise = one.relative_variance + other.relative_variance;
      const float start = sum(one.irradiance);
      const float end = sum(other.irradiance);
      if (std::min({noise, start, end}) <= 0) continue;
      const float step = 2 * (end - start) / (start + end) / largest_step;
      const float likeness = std::max(0.0F, 1 - step * step / noise);
      const float weight = likeness * likeness / (noise + harmless) / 2;
      blends[from].add(other.irradiance, weight * one.relative_variance);
      blends[to].add(one.irradiance, weight * other.relative_variance);
    }
    for (std::size_t index = 0; index < values.size(); ++index) {
      const auto [light, weights] = std::exchange(blends[index], {});
      values[index].irradiance = (values[index].irradiance + light) / (1 + weights);
    }
  }
}

}  // namespace tessarun::radiosity
