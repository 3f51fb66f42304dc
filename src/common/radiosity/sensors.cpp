#include "common/radiosity/sensors.hpp"

#include <algorithm>
#include <array>

#include "common/io/files.hpp"
#include "common/radiosity/sampling.hpp"
#include "common/text/errors.hpp"
#include "common/text/table.hpp"

namespace tessarun::radiosity {
namespace {

constexpr std::size_t usual_replicates = 8;
// 95% of Student's t with 7 degrees of freedom lies within 2.36, not 2.
constexpr double widening_for_few_replicates = 2.36 / 2;
constexpr std::uint32_t samples_of_direct_light = 512;
constexpr std::size_t largest_file_bytes = std::size_t{64} << 20;
// Embree takes no coordinate beyond 1.8e18.
constexpr double farthest_in_unit_space = 1e9;

Sensor sensor_on(const Table& table, const Table::Row& row) {
  const auto number = [&](std::string_view column) { return table.number(row, column); };
  const Sensor sensor{{number("x"), number("y"), number("z")},
                      unit(Vector{number("nx"), number("ny"), number("nz")})};
  if (!(length(sensor.normal) > 0.5))
    table.refuse(row, "nx, ny and nz must be the direction that the sensor faces");
  return sensor;
}

/// Whatever its label, and in any language. Its normal, longer than 1, rules out a coincidence.
bool ends_in_sums(const Table& table) {
  const Table::Row& last = table.rows().back();
  const auto is_sum = [&](std::string_view column) {
    double total = 0;
    for (const Table::Row& row : table.rows()) total += table.number(row, column);
    return std::abs(total - 2 * table.number(last, column)) <= 1e-3 * std::abs(total) + 1e-9;
  };
  const Vector normal{table.number(last, "nx"), table.number(last, "ny"), table.number(last, "nz")};
  return table.rows().size() > 2 && length(normal) > 1.1 &&
         std::ranges::all_of(std::array{"x", "y", "z", "nx", "ny", "nz"}, is_sum);
}

/// Of the reflected light that a sensor gathers from the mesh: a fit to runs with many seeds, as
/// docs/performance.md describes.
double mesh_error_at(double tolerance) {
  return tolerance * std::max(0.85 * std::sqrt(tolerance), 0.1);
}

Receiver receiver_at(const Model& model, const Sensor& sensor, std::size_t id, std::uint32_t taken,
                     std::uint32_t wanted) {
  return {.id = static_cast<std::uint32_t>(id),
          .corner = origin_of(sensor, model),
          .normal = sensor.normal.as<float>(),
          .reflectance = {1, 1, 1},
          .first_sample = taken,
          .samples = wanted - taken};
}

/// With the samples of one.
Illumination mean_of(std::span<const Illumination> replicates) {
  Illumination mean{.samples = replicates.front().samples};
  const auto count = static_cast<float>(replicates.size());
  for (const Illumination& replicate : replicates) {
    mean.irradiance += replicate.irradiance / count;
    mean.variance += replicate.variance / count;
  }
  return mean;
}

}  // namespace

std::vector<Sensor> read_sensors(const std::filesystem::path& path, std::string_view unit) {
  const Table table(read_file(path, largest_file_bytes), path,
                    {{"x", "px", "posx"},
                     {"y", "py", "posy"},
                     {"z", "pz", "posz"},
                     {"nx", "dx", "vx", "normalx"},
                     {"ny", "dy", "vy", "normaly"},
                     {"nz", "dz", "vz", "normalz"}});
  table.require_unit(unit, {"x", "y", "z"});
  std::vector<Sensor> sensors;
  for (const Table::Row& row : table.rows()) sensors.push_back(sensor_on(table, row));
  if (sensors.empty())
    throw InputError(path, "there is no sensor; give one a line, as x y z nx ny nz");
  if (ends_in_sums(table))
    table.refuse(table.rows().back(), "this row is the total of the others; delete it");
  return sensors;
}

Vector32 origin_of(const Sensor& sensor, const Model& model) {
  const Vector limit = Vector{1, 1, 1} * farthest_in_unit_space;
  const Vector position =
      highest_of(lowest_of(model.to_unit_space(sensor.position), limit), -limit);
  return position.as<float>() + sensor.normal.as<float>() * ray_gap;
}

std::size_t replicates_per_sensor(const Model& model) {
  return model.rules == scene::Rules::first ? 1 : usual_replicates;
}

SensorReading reading_of(std::span<const Illumination> replicates, Rgb direct,
                         const Accuracy& accuracy) {
  const Illumination mean = mean_of(replicates);
  const double light = sum(mean.irradiance);
  if (light <= 0) return {};
  const auto count = static_cast<double>(replicates.size());
  if (count == 1) {
    const double noise = std::sqrt(mean.variance / static_cast<double>(mean.samples)) / light;
    return {mean.irradiance, noise, noise};
  }
  double squares = 0;
  for (const Illumination& replicate : replicates)
    squares += std::pow(sum(replicate.irradiance) / light - 1, 2);
  const double noise = std::sqrt(squares / (count - 1) / count);
  const double reflected_share = std::clamp(1 - sum(direct) / light, 0.0, 1.0);
  return {mean.irradiance, noise,
          std::hypot(noise * widening_for_few_replicates,
                     reflected_share * mesh_error_at(accuracy.tolerance))};
}

std::vector<Receiver> sensor_receivers(const Model& model, const std::vector<Sensor>& sensors,
                                       std::span<const Illumination> replicates,
                                       const Accuracy& accuracy) {
  // A sensor has no neighbours to be averaged with, so it aims lower and may take more.
  const double tolerance = accuracy.tolerance / 3;
  const double most_samples = 16.0 * accuracy.most_samples;
  const std::size_t count = replicates_per_sensor(model);
  std::vector<Receiver> receivers;
  for (std::size_t index = 0; index < sensors.size(); ++index) {
    const Illumination mean = mean_of(replicates.subspan(index * count, count));
    const double error = sum(mean.irradiance) * tolerance;
    // A trial that found no light may have missed a small opening.
    const double if_dark = mean.samples > 0 ? most_samples : 0;
    const double needed = error > 0 ? mean.variance / (error * error) : if_dark;
    const std::uint32_t wanted = round_samples(std::clamp(needed, most_samples / 32, most_samples) /
                                               static_cast<double>(count));
    if (wanted <= mean.samples) continue;
    for (std::size_t id = index * count; id < (index + 1) * count; ++id)
      receivers.push_back(receiver_at(model, sensors[index], id, mean.samples, wanted));
  }
  return receivers;
}

std::vector<Receiver> direct_receivers(const Model& model, const std::vector<Sensor>& sensors) {
  std::vector<Receiver> receivers;
  receivers.reserve(sensors.size());
  for (std::size_t id = sensors.size() * replicates_per_sensor(model);
       const Sensor& sensor : sensors)
    receivers.push_back(receiver_at(model, sensor, id++, 0, samples_of_direct_light));
  return receivers;
}

}  // namespace tessarun::radiosity
