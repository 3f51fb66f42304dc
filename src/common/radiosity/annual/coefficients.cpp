// Neighbouring sensors see much the same surfaces, so they share the paths that start there. Each
// sensor's rays give its direct light, and its view factors to small cells of the surfaces. Some of
// the rays go on as paths, which give the cells' light. A cell is split by whether the cluster's
// first sensor sees the point, so that none spans a partition.
//
// Rounds grow by half until the error is small enough. After each, the panes that gave the most
// light become the likeliest to be aimed at, so the other windows of a large building cost nothing.

#include "common/radiosity/annual/coefficients.hpp"

#include <bit>
#include <unordered_map>

#include "common/radiosity/annual/paths.hpp"

namespace tessarun::radiosity {
namespace {

using Escape = PathTracer::Escape;

/// Each has its own shift of the sequence, and their spread gives the error of a sensor's own rays.
constexpr int ray_sets = 8;
constexpr std::uint32_t rays_in_first_round = 8;
// Against the fewest rays of a sensor: the most of one, and of a cluster.
constexpr std::uint32_t most_rays_of_one = 64;
constexpr std::uint32_t most_rays_of_all = 256;

struct SurfaceCell {
  std::uint32_t hits = 0;
  std::uint32_t paths = 0;
  // Of the paths' mean lux over the year.
  double sum = 0;
  double squares = 0;

  [[nodiscard]] double variance_of_mean() const {
    return paths > 1 ? (squares - sum * sum / paths) / (paths - 1) / paths : squares;
  }
};

struct SensorRays {
  std::array<SobolBlocks::Point, ray_sets> shifts{};
  std::vector<double> direct;  ///< By patch.
  std::array<double, ray_sets> direct_lux{};
  std::array<std::vector<std::uint32_t>, ray_sets> cells;  ///< That were hit.
};

class ClusterTracer {
 public:
  ClusterTracer(const CoefficientContext& context, std::span<const std::uint32_t> members)
      : context_(context),
        members_(members),
        tracer_(context.traced, context.year, context.patches,
                KeyedRandom(context.traced.problem().seed, {members.front(), 7})),
        sensors_(members.size()) {
    KeyedRandom random(context.traced.problem().seed, {members.front(), 8});
    for (SensorRays& sensor : sensors_) {
      sensor.direct.resize(context.patches.size());
      for (SobolBlocks::Point& shift : sensor.shifts) {
        for (std::uint32_t& bits : shift) bits = static_cast<std::uint32_t>(random.next());
      }
    }
  }

  std::vector<Coefficients> run(std::uint64_t& rays) {
    for (std::uint32_t end = rays_in_first_round; !is_done();
         end += std::max(rays_in_first_round, std::bit_floor(end) / 2)) {
      for (std::size_t sensor = 0; sensor < sensors_.size(); ++sensor) {
        for (std::uint32_t index = done_; index < end; ++index)
          gather(sensor, context_.sobol.point(index));
      }
      done_ = end;
      tracer_.aim_at(Portals(yields_));
    }
    rays += tracer_.rays() + rays_to_first_;
    std::vector<Coefficients> all;
    all.reserve(sensors_.size());
    for (const SensorRays& sensor : sensors_) all.push_back(coefficients_of(sensor));
    return all;
  }

 private:
  /// A cell's path has found this patch.
  struct Arrival {
    std::uint32_t cell = 0;
    std::uint32_t patch = 0;
    float weight = 0;
  };

  [[nodiscard]] bool is_done() const {
    const auto [tolerance, fewest] = context_.year.budget;
    const std::uint32_t each = done_ * ray_sets;
    if (each < fewest) return false;
    if (each >= most_rays_of_one * fewest ||
        each * sensors_.size() >= std::size_t{most_rays_of_all} * fewest)
      return true;
    double squares = 0;
    for (const SensorRays& sensor : sensors_) {
      const auto [mean, error] = estimate_of(sensor);
      // Rays that found no light may have missed a small opening.
      if (mean == 0 && each < 8 * fewest) return false;
      if (mean > 0) squares += error * error / (mean * mean);
    }
    return squares <= tolerance * tolerance * static_cast<double>(sensors_.size());
  }

  [[nodiscard]] std::vector<float> view_factors_of(const SensorRays& sensor) const {
    std::vector<float> factors(cells_.size());
    for (const auto& hits : sensor.cells) {
      for (const std::uint32_t cell : hits) ++factors[cell];
    }
    for (float& factor : factors) factor /= static_cast<float>(done_ * ray_sets);
    return factors;
  }

  /// Its mean lux without the direct sun, and the standard error of that.
  [[nodiscard]] std::pair<double, double> estimate_of(const SensorRays& sensor) const {
    std::array<double, ray_sets> by_set = sensor.direct_lux;
    double mean = 0;
    for (int set = 0; set < ray_sets; ++set) {
      for (const std::uint32_t cell : sensor.cells[set])
        by_set[set] += cells_[cell].sum / cells_[cell].paths;
      by_set[set] /= done_;
      mean += by_set[set] / ray_sets;
    }
    double variance = 0;
    for (const double lux : by_set)
      variance += (lux - mean) * (lux - mean) / (ray_sets - 1) / ray_sets;
    for (std::size_t cell = 0; const double factor : view_factors_of(sensor))
      variance += factor * factor * cells_[cell++].variance_of_mean();
    return {mean, std::sqrt(std::max(variance, 0.0))};
  }

  [[nodiscard]] Coefficients coefficients_of(const SensorRays& sensor) const {
    std::vector<float> weights = view_factors_of(sensor);
    for (std::size_t cell = 0; cell < cells_.size(); ++cell)
      weights[cell] /= static_cast<float>(cells_[cell].paths);
    std::vector<double> reflected(sensor.direct.size());
    for (const auto& [cell, patch, weight] : arrivals_) reflected[patch] += weights[cell] * weight;
    Coefficients found{.standard_error = estimate_of(sensor).second};
    for (std::size_t patch = 0; patch < reflected.size(); ++patch) {
      found.reflected.push_back(static_cast<float>(reflected[patch]));
      found.all.push_back(
          static_cast<float>(reflected[patch] + sensor.direct[patch] / (done_ * ray_sets)));
    }
    return found;
  }

  double note(const Escape& escape, float exitance) {
    const double lux = escape.weight * exitance;
    if (escape.pane != scene::no_triangle && lux > 0) yields_[escape.pane] += lux;
    return lux;
  }

  void gather(std::size_t number, const SobolBlocks::Point& point) {
    SensorRays& sensor = sensors_[number];
    const Year::Probe& probe = context_.year.sensors[members_[number]];
    for (int set = 0; set < ray_sets; ++set) {
      PathTracer::Numbers numbers;
      for (std::size_t axis = 0; axis < numbers.size(); ++axis)
        numbers[axis] =
            static_cast<float>((point[axis] ^ sensor.shifts[set][axis]) >> 8 | 1) * 0x1p-24F;
      escapes_.clear();
      const auto hit = tracer_.step({probe.position, probe.normal}, numbers, escapes_);
      for (const Escape& escape : escapes_) {
        sensor.direct[escape.patch] += escape.weight;
        sensor.direct_lux[set] += note(escape, context_.mean_sky[escape.patch]);
      }
      if (!hit) continue;
      const std::uint32_t cell = sensor.cells[set].emplace_back(cell_of(*hit, number == 0));
      if (cells_[cell].hits++ % (sensors_.size() > 4 ? 2 : 1) == 0) add_path(cell, *hit);
    }
  }

  std::uint32_t cell_of(const PathTracer::Vertex& hit, bool is_from_first) {
    const Vector32 first = context_.year.sensors[members_.front()].position;
    const bool is_hidden = !is_from_first && context_.traced.opaque().is_blocked(
                                                 hit.position, first - hit.position, 0, 1);
    rays_to_first_ += is_from_first ? 0 : 1;
    const Vector32 place = hit.position / context_.year.cell_side;
    const auto whole = [](float value) { return static_cast<std::uint64_t>(std::llrint(value)); };
    const Vector32 facing = hit.normal * 1.4F;
    const std::uint64_t kind = (whole(facing.x) * 3 + whole(facing.y)) * 3 + whole(facing.z);
    const std::uint64_t key = KeyedRandom(2 * kind + (is_hidden ? 1 : 0),
                                          {whole(place.x), whole(place.y), whole(place.z)})
                                  .next();
    const auto [entry, is_new] = numbers_.try_emplace(key, cells_.size());
    if (is_new) cells_.emplace_back();
    return entry->second;
  }

  void add_path(std::uint32_t cell, const PathTracer::Vertex& start) {
    escapes_.clear();
    tracer_.follow(start, escapes_);
    double lux = 0;
    for (const Escape& escape : escapes_) {
      arrivals_.push_back({cell, escape.patch, escape.weight});
      lux += note(escape, context_.mean_sky[escape.patch] + context_.mean_sun[escape.patch]);
    }
    ++cells_[cell].paths;
    cells_[cell].sum += lux;
    cells_[cell].squares += lux * lux;
  }

  const CoefficientContext& context_;
  std::span<const std::uint32_t> members_;
  PathTracer tracer_;
  std::vector<SensorRays> sensors_;
  std::uint32_t done_ = 0;  ///< The rays of each set of each sensor.
  std::uint64_t rays_to_first_ = 0;

  std::unordered_map<std::uint64_t, std::uint32_t> numbers_;
  std::vector<SurfaceCell> cells_;
  std::vector<Arrival> arrivals_;
  std::map<std::uint32_t, double> yields_;  ///< By pane.
  std::vector<Escape> escapes_;
};

}  // namespace

std::vector<Coefficients> coefficients_of(const CoefficientContext& context,
                                          std::span<const std::uint32_t> cluster,
                                          std::uint64_t& rays) {
  return ClusterTracer(context, cluster).run(rays);
}

}  // namespace tessarun::radiosity
