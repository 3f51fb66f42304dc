#pragma once

#include "common/radiosity/backlog.hpp"
#include "common/radiosity/solution_stats.hpp"

namespace tessarun::radiosity {

/// Light from faces and the sky is too soft to make any.
[[nodiscard]] inline bool may_have_hot_spots(const Problem& problem) {
  return !problem.suns.empty() || !problem.lamps.empty();
}
[[nodiscard]] std::vector<HotSpot> hot_spots_of(const Model& model, const Solution& solution,
                                                const SolutionStats& stats);

// The arguments must outlive these two backlogs, and stay as they are.

/// One group of samples for every leaf that reflects.
[[nodiscard]] Backlog first_pass(const Model& model, const Solution& solution);

/// Brings each leaf up to `effort`, from 0 to 1, of the samples that its noise calls for.
[[nodiscard]] Backlog later_pass(const Model& model, const Solution& solution,
                                 const SolutionStats& stats, std::uint32_t pass, double effort);

/// At least two groups, and a count with few set bits, which the Sobol sequence covers most evenly.
[[nodiscard]] std::uint32_t round_samples(double wanted);

}  // namespace tessarun::radiosity
