#include "common/radiosity/annual/year.hpp"
#include "common/radiosity/gather/traced_scene.hpp"

namespace tessarun::radiosity {
namespace {

constexpr std::size_t most_in_a_cluster = 32;
// In metres.
constexpr double widest_cluster = 4;
constexpr double widest_cell = 0.3;

/// A cluster is a sensor, and the nearest free ones that it sees with no glass between.
class Clusterer {
 public:
  Clusterer(Year& year, const TracedScene& traced, const SensorGrid& grid, double reach)
      : year_(year), traced_(traced), reach_(reach) {
    for (auto sensor = static_cast<std::uint32_t>(grid.first); sensor < grid.first + grid.count;
         ++sensor)
      buckets_[bucket_of(sensor)].push_back(sensor);
  }

  void add_cluster_of(std::uint32_t first) {
    if (std::erase(buckets_[bucket_of(first)], first) == 0) return;
    const std::size_t start = year_.members.size();
    year_.members.push_back(first);
    const Vector32 from = year_.sensors[first].position;
    for (const auto& [distance, sensor] : free_near(first)) {
      if (year_.members.size() == start + most_in_a_cluster) break;
      const Vector32 way = year_.sensors[sensor].position - from;
      if (distance > 0 && (traced_.opaque().is_blocked(from, way, 0, 1) ||
                           traced_.passage(from, way, 1).first_pane != scene::no_triangle))
        continue;
      year_.members.push_back(sensor);
      std::erase(buckets_[bucket_of(sensor)], sensor);
    }
    year_.cluster_starts.push_back(static_cast<std::uint32_t>(year_.members.size()));
  }

 private:
  using Bucket = std::array<std::int64_t, 3>;

  [[nodiscard]] Bucket bucket_of(std::uint32_t sensor) const {
    const Vector place = year_.sensors[sensor].position.as<double>() / reach_;
    const auto whole = [](double value) { return std::llround(std::clamp(value, -1e15, 1e15)); };
    return {whole(place.x), whole(place.y), whole(place.z)};
  }

  /// With their distances, the nearest first.
  [[nodiscard]] std::vector<std::pair<float, std::uint32_t>> free_near(std::uint32_t first) const {
    std::vector<std::pair<float, std::uint32_t>> near;
    const auto [x, y, z] = bucket_of(first);
    for (int step = 0; step < 27; ++step) {
      const auto bucket = buckets_.find({x + step % 3 - 1, y + step / 3 % 3 - 1, z + step / 9 - 1});
      if (bucket == buckets_.end()) continue;
      for (const std::uint32_t sensor : bucket->second) {
        const float distance =
            length(year_.sensors[sensor].position - year_.sensors[first].position);
        if (distance <= reach_) near.emplace_back(distance, sensor);
      }
    }
    std::ranges::sort(near);
    return near;
  }

  Year& year_;
  const TracedScene& traced_;
  double reach_;
  std::map<Bucket, std::vector<std::uint32_t>> buckets_;
};

}  // namespace

void add_sensors(Year& year, const Model& model, const Survey& survey) {
  const double metre = 1 / (model.scale * model.unit_metres);
  year.scene = model.problem;
  // A scale model gets smaller cells.
  year.cell_side = static_cast<float>(std::min(widest_cell * metre, 1.0 / 50));
  const TracedScene traced(model.problem);
  for (std::uint32_t number = 0; const SensorGrid& grid : survey.grids) {
    for (const Sensor& sensor : std::span(survey.sensors).subspan(grid.first, grid.count))
      year.sensors.push_back({origin_of(sensor, model), sensor.normal.as<float>(), number});
    ++number;
    Clusterer clusterer(year, traced, grid,
                        std::min(widest_cluster * metre, 10 * grid.spacing / model.scale));
    for (auto sensor = static_cast<std::uint32_t>(grid.first); sensor < grid.first + grid.count;
         ++sensor)
      clusterer.add_cluster_of(sensor);
  }
}

}  // namespace tessarun::radiosity
