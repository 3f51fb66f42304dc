#pragma once

#include <cstdint>
#include <vector>

#include "common/puzzle/solution.hpp"

namespace tessarun::puzzle {

/// What some part of a search has found. Both counts grow by at most one for each node visited, so
/// they cannot overflow; solution_count() multiplies them out in arbitrary precision.
struct Findings {
  std::uint64_t nodes = 0;
  std::uint64_t pictures = 0;
  /// Among them are the `keep` smallest of those found, in no order. See Lister.
  std::vector<Solution> listed;
  std::uint64_t keep = 0;

  void list(Solution solution);
  void merge(Findings other);

  void serialize(auto& archive, unsigned /*version*/) { archive& nodes& pictures& listed& keep; }
};

}  // namespace tessarun::puzzle
