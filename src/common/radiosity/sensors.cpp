#include "common/radiosity/sensors.hpp"

#include <algorithm>
#include <array>

#include "common/io/files.hpp"
#include "common/radiosity/sampling.hpp"
#include "common/text/errors.hpp"
#include "common/text/table.hpp"

namespace tessarun::radiosity {
namespace {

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

double relative_error(const Illumination& reading) {
  const double light = sum(reading.irradiance);
  return light > 0 ? std::sqrt(reading.variance / static_cast<double>(reading.samples)) / light : 0;
}

std::vector<Receiver> sensor_receivers(const Model& model, const std::vector<Sensor>& sensors,
                                       const std::vector<Illumination>& readings,
                                       const Accuracy& accuracy) {
  // A sensor has no neighbours to be averaged with, so it aims lower and may take more.
  const double tolerance = accuracy.tolerance / 3;
  const double most_samples = 16.0 * accuracy.most_samples;
  const Vector limit = Vector{1, 1, 1} * farthest_in_unit_space;
  std::vector<Receiver> receivers;
  for (std::uint32_t index = 0; index < sensors.size(); ++index) {
    const Illumination& reading = readings[index];
    const double error = sum(reading.irradiance) * tolerance;
    // A trial that found no light may have missed a small opening.
    const double if_dark = reading.samples > 0 ? most_samples : 0;
    const double needed = error > 0 ? reading.variance / (error * error) : if_dark;
    const std::uint32_t wanted = round_samples(std::clamp(needed, most_samples / 32, most_samples));
    if (wanted <= reading.samples) continue;
    const Vector32 normal = sensors[index].normal.as<float>();
    const Vector position =
        highest_of(lowest_of(model.to_unit_space(sensors[index].position), limit), -limit);
    receivers.push_back({.id = index,
                         .corner = position.as<float>() + normal * ray_gap,
                         .normal = normal,
                         .reflectance = {1, 1, 1},
                         .first_sample = reading.samples,
                         .samples = wanted - reading.samples});
  }
  return receivers;
}

}  // namespace tessarun::radiosity
