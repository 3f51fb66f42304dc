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

/// The standard error of a reading, as a share of it. It errs on the high side.
[[nodiscard]] double relative_error(const Illumination& reading);

/// A trial's worth of samples for each sensor that has none, or else what its noise calls for.
[[nodiscard]] std::vector<Receiver> sensor_receivers(const Model& model,
                                                     const std::vector<Sensor>& sensors,
                                                     const std::vector<Illumination>& readings,
                                                     const Accuracy& accuracy);

}  // namespace tessarun::radiosity
