#pragma once

#include "common/life/strip.hpp"

namespace tessarun::life {

/// Random cells, which depend only on the seed and their place in the box.
struct Soup {
  Box box;
  double density = 0.5;
  std::uint64_t seed = 1;

  /// Adds its part of these rows to a strip of a board whose left edge is `left`.
  void fill(Strip& strip, Range rows, Coord left) const;

  void serialize(auto& archive, unsigned /*version*/) { archive& box& density& seed; }
};

}  // namespace tessarun::life
