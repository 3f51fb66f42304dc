#pragma once

#include "common/radiosity/solution_stats.hpp"
#include "common/scene/camera.hpp"
#include "master/radiosity/sky_options.hpp"
#include "master/radiosity/subject.hpp"

namespace tessarun::master {

/// The flags of `radiosity solve`.
struct RadiosityOptions {
  Subject subject;
  SkyOptions sky;
  std::filesystem::path luminaires;
  bool daylight_only = false;
  double threshold = 0;  ///< 0 follows the quantity.

  radiosity::Accuracy preset;
  double tolerance = 0;            ///< 0 leaves it to the preset.
  std::uint32_t most_samples = 0;  ///< Likewise.
  radiosity::Method method = radiosity::Method::tuned;

  std::vector<std::filesystem::path> outputs;
  std::filesystem::path objects_csv;
  std::optional<scene::Camera> camera;
  double white = 0;  ///< 0 follows the scene.
  double exposure_stops = 0;
  int preview_width = 1280;
  int preview_height = 720;

  std::uint64_t batch_size = 0;  ///< 0 follows the pass and the workers.
  int batches_in_flight = 8;
  bool dedicated_master = false;

  [[nodiscard]] Options declare();
  [[nodiscard]] radiosity::Accuracy accuracy() const;
};

}  // namespace tessarun::master
