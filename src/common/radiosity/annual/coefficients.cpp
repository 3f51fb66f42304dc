// Paths run backwards from a sensor, and each that leaves the scene adds to the patch that it ends
// in. Few find a window by chance, so each bounce also aims a ray through a pane, and the balance
// heuristic (Veach and Guibas, 1995) weighs the two ways. A sensor learns which panes matter to it
// from its own earlier paths, in rounds of doubling length, so the other windows of a large
// building cost it nothing. An opening without glass is found by chance alone.

#include "common/radiosity/annual/coefficients.hpp"

#include <bit>
#include <map>

namespace tessarun::radiosity {
namespace {

/// Each has its own shift of the sequence, and their spread gives the error.
constexpr int path_sets = 8;
constexpr std::uint32_t paths_in_first_round = 32;
/// A sensor takes up to this many times the fewest paths.
constexpr std::uint32_t most_paths_factor = 32;
/// A path that carries less than this is ended, or made this strong.
constexpr float roulette_level = 0.4F;
constexpr int most_bounces = 200;

using Numbers = std::array<float, SobolBlocks::dimensions>;

/// The chances with which panes are aimed at.
class Portals {
 public:
  Portals() = default;
  explicit Portals(const std::map<std::uint32_t, double>& yields) {
    double total = 0;
    for (const auto& [pane, yield] : yields) total += yield;
    for (const auto& [pane, yield] : yields) {
      panes_.push_back(pane);
      below_.push_back(below_.back() + static_cast<float>(yield / total));
    }
  }

  [[nodiscard]] bool empty() const { return panes_.empty(); }

  /// Stretches what is left of the number back to [0, 1].
  [[nodiscard]] std::uint32_t pick(float& number) const {
    const std::size_t index =
        std::upper_bound(below_.begin() + 1, below_.end() - 1, number) - below_.begin() - 1;
    number = std::min(
        (number - below_[index]) / std::max(below_[index + 1] - below_[index], 1e-20F), 1.0F);
    return panes_[index];
  }

  [[nodiscard]] float chance_of(std::uint32_t pane) const {
    const std::size_t index = std::ranges::lower_bound(panes_, pane) - panes_.begin();
    return index < panes_.size() && panes_[index] == pane ? below_[index + 1] - below_[index] : 0;
  }

 private:
  std::vector<std::uint32_t> panes_;
  std::vector<float> below_{0};
};

class PathTracer {
 public:
  PathTracer(const CoefficientContext& context, std::uint32_t sensor)
      : context_(context),
        problem_(context.traced.problem()),
        probe_(context.year.sensors[sensor]),
        random_(problem_.seed, {sensor, 7}),
        all_(context.patches.size()),
        reflected_(context.patches.size()) {
    for (SobolBlocks::Point& shift : shifts_) {
      for (std::uint32_t& bits : shift) bits = static_cast<std::uint32_t>(random_.next());
    }
  }

  Coefficients run() {
    const auto [tolerance, fewest_paths] = context_.year.budget;
    std::uint32_t done = 0;
    for (std::uint32_t end = paths_in_first_round;;
         end += std::max(paths_in_first_round, std::bit_floor(end) / 2)) {
      for (; done < end; ++done) trace_in_each_set(context_.sobol.point(done));
      const std::uint32_t paths = done * path_sets;
      const auto [mean, error] = estimate(done);
      // Paths that found no light may have missed a small opening.
      const bool is_good = mean > 0 ? error <= tolerance * mean : paths >= 4 * fewest_paths;
      if (paths >= fewest_paths && (is_good || paths >= most_paths_factor * fewest_paths))
        return {per_path(all_, paths), per_path(reflected_, paths), error, rays_};
      portals_ = Portals(yields_);
    }
  }

 private:
  /// Where a path stands, and the share of the light there that reaches the sensor.
  struct Vertex {
    Vector32 position;
    Vector32 normal;
    Rgb carried{1, 1, 1};
    bool has_bounced = false;
  };

  [[nodiscard]] static std::vector<float> per_path(const std::vector<double>& sums,
                                                   std::uint32_t paths) {
    std::vector<float> means(sums.size());
    std::ranges::transform(sums, means.begin(),
                           [=](double sum) { return static_cast<float>(sum / paths); });
    return means;
  }

  [[nodiscard]] std::pair<double, double> estimate(std::uint32_t paths_in_each) const {
    double mean = 0;
    double squares = 0;
    for (const double lux : lux_by_set_) mean += lux / path_sets;
    for (const double lux : lux_by_set_) squares += (lux - mean) * (lux - mean);
    return {mean / paths_in_each, std::sqrt(squares / (path_sets - 1) / path_sets) / paths_in_each};
  }

  float draw() { return static_cast<float>(random_.next() >> 40) * 0x1p-24F; }

  void trace_in_each_set(const SobolBlocks::Point& point) {
    for (set_ = 0; set_ < path_sets; ++set_) {
      Numbers numbers;
      for (std::size_t axis = 0; axis < numbers.size(); ++axis)
        numbers[axis] = static_cast<float>((point[axis] ^ shifts_[set_][axis]) >> 8 | 1) * 0x1p-24F;
      Vertex vertex{probe_.position, probe_.normal};
      for (int bounce = 0; bounce < most_bounces; ++bounce) {
        if (!portals_.empty()) aim_through_pane(vertex, numbers[2], numbers[3]);
        if (!go_on(vertex, numbers[0], numbers[1])) break;
        for (float& number : numbers) number = draw();
      }
    }
  }

  /// Returns whether the path has reached another surface.
  bool go_on(Vertex& vertex, float spread, float turn) {
    const Vector32 direction =
        cosine_direction(vertex.normal, spread, 2 * std::numbers::pi_v<float> * turn);
    const auto hit = context_.traced.opaque().first_hit(vertex.position, direction, 0, far_away,
                                                        ray_id(random_));
    const TracedScene::Passage passage =
        context_.traced.passage(vertex.position, direction, hit ? hit->distance : far_away);
    ++rays_;
    if (!hit) {
      reach_sky(vertex, direction, passage);
      return false;
    }
    const Rgb carried =
        vertex.carried * passage.share * problem_.material_of(hit->triangle).reflectance;
    const float survival = std::min(largest(carried) / roulette_level, 1.0F);
    if (draw() >= survival) return false;
    const Vector32 normal = problem_.patches[hit->triangle].normal;
    const float facing = dot(normal, direction);
    // Back along the ray, which stays on this side of every other face too.
    const float retreat = std::min(hit->distance / 2, ray_gap / std::abs(facing));
    vertex = {vertex.position + direction * (hit->distance - retreat),
              facing < 0 ? normal : -normal, carried / survival, true};
    return true;
  }

  void aim_through_pane(const Vertex& vertex, float first, float second) {
    const std::uint32_t pane = portals_.pick(first);
    const auto& [a, b, c] = problem_.panes[pane].corners;
    const Vector32 direction =
        unit(a + (b - a + (c - b) * first) * std::sqrt(second) - vertex.position);
    if (!(dot(direction, vertex.normal) > 0)) return;
    ++rays_;
    if (context_.traced.opaque().is_blocked(vertex.position, direction, 0, far_away,
                                            ray_id(random_)))
      return;
    const TracedScene::Passage passage =
        context_.traced.passage(vertex.position, direction, far_away);
    // A direction belongs to the first pane on it.
    if (passage.first_pane == pane) reach_sky(vertex, direction, passage);
  }

  void reach_sky(const Vertex& vertex, Vector32 direction, const TracedScene::Passage& passage) {
    double weight = luminance(vertex.carried * passage.share);
    if (const float chance = portals_.chance_of(passage.first_pane); chance > 0) {
      const auto& [a, b, c] = problem_.panes[passage.first_pane].corners;
      // Both densities, times the pane's area as the ray sees it.
      const double by_chance = dot(direction, vertex.normal) / daylight::pi *
                               std::abs(dot(cross(b - a, c - a), direction)) / 2;
      const double by_aim = chance * passage.distance * passage.distance;
      if (by_aim > 0) weight *= by_chance / (by_chance + by_aim);
    }
    const std::size_t patch = context_.patches.patch_of(
        context_.year.compass.on_site(direction.as<double>()).as<float>());
    all_[patch] += weight;
    if (vertex.has_bounced) reflected_[patch] += weight;
    const double lux =
        weight * (context_.mean_sky[patch] + (vertex.has_bounced ? context_.mean_sun[patch] : 0));
    lux_by_set_[set_] += lux;
    if (passage.first_pane != scene::no_triangle && lux > 0) yields_[passage.first_pane] += lux;
  }

  const CoefficientContext& context_;
  const Problem& problem_;
  const Year::Probe& probe_;
  KeyedRandom random_;
  std::array<SobolBlocks::Point, path_sets> shifts_{};
  Portals portals_;
  std::map<std::uint32_t, double> yields_;  ///< By pane.

  std::vector<double> all_;
  std::vector<double> reflected_;
  std::array<double, path_sets> lux_by_set_{};
  int set_ = 0;
  std::uint64_t rays_ = 0;
};

}  // namespace

Coefficients coefficients_of(const CoefficientContext& context, std::uint32_t sensor) {
  return PathTracer(context, sensor).run();
}

}  // namespace tessarun::radiosity
