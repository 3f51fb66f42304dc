#pragma once

#include <span>
#include <vector>

#include "common/radiosity/problem.hpp"

namespace tessarun::radiosity {

struct NoisyLight {
  Rgb irradiance;
  float relative_variance = 0;
};

/// Averages each value with those of its neighbours that differ from it by no more than noise
/// explains, so that blotches go and shadow edges stay. `corners` indexes `values`, three to a
/// face.
void denoise(std::vector<NoisyLight>& values, std::span<const std::uint32_t> corners,
             float tolerance);

}  // namespace tessarun::radiosity
