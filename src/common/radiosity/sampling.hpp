#pragma once

#include "common/radiosity/solution_stats.hpp"

namespace tessarun::radiosity {

[[nodiscard]] std::vector<HotSpot> hot_spots_of(const Model& model, const Solution& solution,
                                                const SolutionStats& stats);

/// One group of samples for every leaf that reflects.
[[nodiscard]] std::vector<Receiver> first_receivers(const Model& model, const Solution& solution);

/// Brings each leaf up to `effort`, from 0 to 1, of the samples that its noise calls for.
[[nodiscard]] std::vector<Receiver> later_receivers(const Model& model, const Solution& solution,
                                                    const SolutionStats& stats, std::uint32_t pass,
                                                    double effort);

/// At least two groups, and a count with few set bits, which the Sobol sequence covers most evenly.
[[nodiscard]] std::uint32_t round_samples(double wanted);

}  // namespace tessarun::radiosity
