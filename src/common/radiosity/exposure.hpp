#pragma once

#include "common/radiosity/solution_stats.hpp"

namespace tessarun::radiosity {

/// An exposure at which only the brightest of the surfaces that reflect burn out. Positive.
[[nodiscard]] float white_of(const Model& model, const Solution& solution,
                             const SolutionStats& stats);

}  // namespace tessarun::radiosity
