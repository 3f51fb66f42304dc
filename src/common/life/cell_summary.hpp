#pragma once

#include "common/life/pieces.hpp"

namespace tessarun::life {

/// A summary of cells that does not depend on how their rows were shared out.
struct CellSummary {
  std::uint64_t population = 0;
  /// The sum of a hash of each 64-cell word that has live cells, and its position.
  std::uint64_t checksum = 0;
  Box live;

  /// `row` is from Strip::row().
  void add(const RowPiece& row);
  void merge(const CellSummary& other);

  bool operator==(const CellSummary&) const = default;

  void serialize(auto& archive, unsigned /*version*/) { archive& population& checksum& live; }
};

}  // namespace tessarun::life
