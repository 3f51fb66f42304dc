#include "common/radiosity/sensors.hpp"

#include <fmt/core.h>

#include "common/base/errors.hpp"
#include "common/base/files.hpp"
#include "common/base/text.hpp"
#include "common/base/word_lines.hpp"
#include "common/radiosity/sampling.hpp"

namespace tessarun::radiosity {
namespace {

constexpr std::size_t largest_file_bytes = std::size_t{64} << 20;
// Embree takes no coordinate beyond 1.8e18.
constexpr double farthest_in_unit_space = 1e9;

Sensor sensor_on(const WordLine& line, const std::filesystem::path& path) {
  if (line.words.size() != 6) {
    throw InputError(
        path, line.number,
        fmt::format("a sensor is six numbers, x y z nx ny nz, with points for decimals, "
                    "but this line has {}",
                    line.words.size()));
  }
  std::array<double, 6> numbers{};
  for (int index = 0; index < 6; ++index) {
    const std::optional<double> number = parse_number(line.words[index]);
    if (!number)
      throw InputError(path, line.number,
                       quoted_word(line.words[index]) + " is not a finite number");
    numbers[index] = *number;
  }
  const Vector normal = unit(Vector{numbers[3], numbers[4], numbers[5]});
  if (!(length(normal) > 0.5)) {
    throw InputError(path, line.number,
                     "the last three numbers must be the direction that the sensor faces");
  }
  return {{numbers[0], numbers[1], numbers[2]}, normal};
}

bool is_heading(const WordLine& line) {
  return line.words.size() == 6 && lower_case(line.words[0]) == "x" &&
         lower_case(line.words[1]) == "y" && lower_case(line.words[2]) == "z";
}

}  // namespace

std::vector<Sensor> read_sensors(const std::filesystem::path& path) {
  const Bytes text = read_file(path, largest_file_bytes);
  std::vector<Sensor> sensors;
  for (const WordLine& line : split_into_word_lines(text, path)) {
    if (!sensors.empty() || !is_heading(line)) sensors.push_back(sensor_on(line, path));
  }
  if (sensors.empty())
    throw InputError(path, "there is no sensor; give one a line, as x y z nx ny nz");
  return sensors;
}

double relative_error(const Shade& reading) {
  const double light = sum(reading.irradiance);
  return light > 0 ? std::sqrt(reading.variance / static_cast<double>(reading.samples)) / light : 0;
}

std::vector<Receiver> sensor_receivers(const Model& model, const std::vector<Sensor>& sensors,
                                       const std::vector<Shade>& readings,
                                       const Accuracy& accuracy) {
  // A sensor has no neighbours to be averaged with, so it aims lower and may take more.
  const double tolerance = accuracy.tolerance / 3;
  const double most_samples = 16.0 * accuracy.most_samples;
  const Vector limit = Vector{1, 1, 1} * farthest_in_unit_space;
  std::vector<Receiver> receivers;
  for (std::uint32_t index = 0; index < sensors.size(); ++index) {
    const Shade& reading = readings[index];
    const double error = sum(reading.irradiance) * tolerance;
    // A trial that found no light may have missed a small opening.
    const double if_dark = reading.samples > 0 ? most_samples : 0;
    const double needed = error > 0 ? reading.variance / (error * error) : if_dark;
    const std::uint32_t wanted = round_samples(std::clamp(needed, most_samples / 32, most_samples));
    if (wanted <= reading.samples) continue;
    const Vector32 normal = sensors[index].normal.as<float>();
    const Vector position =
        highest_of(lowest_of(model.to_unit_space(sensors[index].position), limit), -limit);
    receivers.push_back({index,
                         position.as<float>() + normal * ray_gap,
                         {},
                         {},
                         normal,
                         {1, 1, 1},
                         reading.samples,
                         wanted - reading.samples});
  }
  return receivers;
}

}  // namespace tessarun::radiosity
