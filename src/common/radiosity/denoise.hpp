#pragma once

#include "common/radiosity/mesh/fans.hpp"

namespace tessarun::radiosity {

struct NoisyLight {
  Rgb irradiance;
  float relative_variance = 0;
};

/// Averages each fan's value with those of its neighbours that differ from it by no more than noise
/// explains, so that blotches go and shadow edges stay.
void denoise(std::vector<NoisyLight>& values, const Fans& fans, float tolerance, Threads& threads);

}  // namespace tessarun::radiosity
