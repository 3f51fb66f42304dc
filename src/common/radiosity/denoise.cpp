// An edge-preserving filter on the mesh, like the bilateral filter (Tomasi and Manduchi, 1998) but
// scaled by each value's own variance. In each sweep, the two ends of an edge draw on each other
// with a weight that falls to 0 as their difference reaches a few standard deviations, and the
// noisier end moves more. Each new value is a convex combination of old ones, so none overshoots.

#include "common/radiosity/denoise.hpp"

namespace tessarun::radiosity {
namespace {

constexpr int sweeps = 4;
// Values that lie this many standard deviations apart are never mixed.
constexpr float largest_step = 4;
// Averaging also bends true gradients, so values with less variance than this barely move.
constexpr float harmless_variance_in_square_tolerances = 10;

/// A fan's light in a sweep.
struct Value {
  Quad light;  ///< The irradiance, and then 1.
  float brightness;
  float variance;
};

Quad next(Quad value) { return __builtin_shufflevector(value, value, 1, 2, 0, 1); }

/// How much the ends of a facet's edges draw on each other, for each unit of their variance. A lane
/// is a corner, and the edge that starts there.
Quad weights_of(const Value& a, const Value& b, const Value& c, float harmless) {
  const Quad start{a.brightness, b.brightness, c.brightness, a.brightness};
  const Quad variance{a.variance, b.variance, c.variance, a.variance};
  const Quad end = next(start);
  const Quad noise = variance + next(variance);
  // No division waits for another.
  const Quad step = (end - start) / (start + end);
  const Quad likeness = 1 - step * step * (4 / largest_step / largest_step / noise);
  using Mask = decltype(likeness > 0);
  const Mask mixes = (likeness > 0) & (start > 0) & (end > 0);
  return std::bit_cast<Quad>(
      std::bit_cast<Mask>(likeness * likeness * (0.5F / (noise + harmless))) & mixes);
}

}  // namespace

void denoise(std::vector<NoisyLight>& values, const Fans& fans, float tolerance, Threads& threads) {
  const float harmless = harmless_variance_in_square_tolerances * tolerance * tolerance;
  std::vector<Value> now;
  threads.tabulate(values.size(), now, [&](std::size_t fan) -> Value {
    const auto [light, variance] = values[fan];
    return {Quad{light.x, light.y, light.z, 1}, sum(light), variance};
  });
  const auto at = [&](std::size_t facet, std::size_t corner) -> const Value& {
    return now[fans.of_corner[3 * facet + corner]];
  };
  std::vector<Quad> weights;
  std::vector<Quad> blends(values.size());
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    // In one loop, the processor could not overlap the facets' divisions.
    threads.tabulate(fans.of_corner.size() / 3, weights, [&](std::size_t facet) {
      return weights_of(at(facet, 0), at(facet, 1), at(facet, 2), harmless);
    });
    fans.add_up(blends, threads, [&](std::size_t facet) -> std::array<Quad, 3> {
      const Quad weight = weights[facet];
      const Quad a = at(facet, 0).light;
      const Quad b = at(facet, 1).light;
      const Quad c = at(facet, 2).light;
      return {b * weight[0] + c * weight[2], c * weight[1] + a * weight[0],
              a * weight[2] + b * weight[1]};
    });
    threads.run_each(values.size(), [&](std::size_t fan) {
      const Quad total = now[fan].light + std::exchange(blends[fan], Quad{}) * now[fan].variance;
      now[fan].light = total / total[3];
      now[fan].brightness = sum(rgb_of(now[fan].light));
    });
  }
  threads.run_each(values.size(),
                   [&](std::size_t fan) { values[fan].irradiance = rgb_of(now[fan].light); });
}

}  // namespace tessarun::radiosity
