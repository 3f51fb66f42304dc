#pragma once

#include <filesystem>

#include "common/radiosity/solution_stats.hpp"

namespace tessarun::radiosity {

/// A point at which to measure irradiance, in the scene's own coordinates.
struct Sensor {
  Vector position;
  Vector normal;  ///< A unit vector.
};

/// Reads lines of `x y z nx ny nz`, which may name the scene's unit but no other. Throws
/// InputError.
[[nodiscard]] std::vector<Sensor> read_sensors(const std::filesystem::path& path,
                                               std::string_view unit = "m");

/// Where its rays start, in unit space.
[[nodiscard]] Vector32 origin_of(const Sensor& sensor, const Model& model);

struct SensorReading {
  Rgb irradiance;
  double noise = 0;  ///< The relative standard error of its own rays.
  /// With what the mesh's light adds. About 95% of readings lie within twice this.
  double relative_error = 0;
};

/// A sensor is several receivers, each with a random shift of its own. The samples of one are too
/// even for their spread to say how good their mean is, but the spread of the means does.
[[nodiscard]] std::size_t replicates_per_sensor(const Model& model);

/// From one sensor's replicates, and the light that comes to it straight from the lights.
[[nodiscard]] SensorReading reading_of(std::span<const Illumination> replicates, Rgb direct,
                                       const Accuracy& accuracy);

/// A trial's worth of samples for each sensor that has none, or else what its noise calls for.
[[nodiscard]] std::vector<Receiver> sensor_receivers(const Model& model,
                                                     const std::vector<Sensor>& sensors,
                                                     std::span<const Illumination> replicates,
                                                     const Accuracy& accuracy);

/// For a rough measure of each sensor's direct light. Their ids follow those of the replicates.
[[nodiscard]] std::vector<Receiver> direct_receivers(const Model& model,
                                                     const std::vector<Sensor>& sensors);

}  // namespace tessarun::radiosity
