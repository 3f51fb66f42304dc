#pragma once

#include "common/life/pieces.hpp"

namespace tessarun::life {

/// Random cells, which depend only on the seed and their place in the box.
struct Soup {
  Box box;
  double density = 0.5;
  std::uint64_t seed = 1;

  /// Gives `take` its part of each of these rows, for a board whose left edge is `left`.
  void make(Range rows, Coord left, const std::function<void(const RowPiece&)>& take) const;

  void serialize(auto& archive, unsigned /*version*/) { archive& box& density& seed; }
};

}  // namespace tessarun::life
