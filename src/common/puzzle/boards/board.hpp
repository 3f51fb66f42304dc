#pragma once

#include <string>
#include <vector>

#include "common/puzzle/puzzle.hpp"

namespace tessarun::puzzle {

/// Any arrangement of pieces, which may have gaps and mismatches.
struct Board {
  struct Tile {
    int number = 0;  ///< The piece's, from 1, or 0 if only its colours are known.
    Sides sides{};

    [[nodiscard]] bool is_empty() const { return number == 0 && sides == Sides{}; }
    bool operator==(const Tile&) const = default;

    void serialize(auto& archive, unsigned /*version*/) { archive& number& sides; }
  };

  Size size;
  std::vector<Tile> tiles;  ///< Row by row.

  /// What lies across a side. Null for the rim and for a gap.
  [[nodiscard]] const Tile* neighbour(int cell, int side) const;

  /// Whether a side fails to match its neighbour or the rim. A side that faces a gap does not.
  [[nodiscard]] bool is_wrong(int cell, int side) const;

  /// Between two pieces.
  [[nodiscard]] int matched_edges() const;
  [[nodiscard]] int edges() const { return 2 * size.cells() - size.width - size.height; }

  /// After clockwise quarter turns.
  [[nodiscard]] Board turned_by(int turns) const;

  void serialize(auto& archive, unsigned /*version*/) { archive& size& tiles; }
};

}  // namespace tessarun::puzzle
