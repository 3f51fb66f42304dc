#pragma once

#include "common/radiosity/annual/year.hpp"
#include "common/radiosity/gather/sobol_blocks.hpp"
#include "common/radiosity/gather/traced_scene.hpp"

namespace tessarun::radiosity {

/// A sensor's lux for each unit of a sky patch's exitance: Tregenza's daylight coefficients.
struct Coefficients {
  std::vector<float> all;
  std::vector<float> reflected;  ///< The part that has bounced, which alone takes the sun.
  double standard_error = 0;     ///< Of its mean lux.
};

/// What the tracing of all sensors shares.
struct CoefficientContext {
  const TracedScene& traced;
  const Year& year;
  SkyPatches patches{};
  SobolBlocks sobol{};
  // By patch, the means over the occupied hours.
  std::vector<float> mean_sky{};
  std::vector<float> mean_sun{};
};

/// For each sensor of a cluster. They depend on nothing but that and the seed. Adds to `rays`.
[[nodiscard]] std::vector<Coefficients> coefficients_of(const CoefficientContext& context,
                                                        std::span<const std::uint32_t> cluster,
                                                        std::uint64_t& rays);

}  // namespace tessarun::radiosity
