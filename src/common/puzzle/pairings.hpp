#pragma once

// How promising a partly filled board is. If its unplaced pieces have r sides of a colour, and m
// pairs of them are left once the open edges are served, those sides can be matched up in
// r! / (m! 2^m) ways. The product over all colours is in proportion to the solutions that Owen's
// and McGavin's formula expects below the board. It is largest for boards that use whole colours
// up, which is to say that they place the hard pieces early.

#include <array>
#include <cstdint>
#include <vector>

#include "common/puzzle/puzzle.hpp"

namespace tessarun::puzzle {

/// What is left of one colour.
struct Stock {
  std::int16_t sides = 0;  ///< On the unplaced pieces.
  std::int16_t spare = 0;  ///< The same, less the edges that wait for one.
};

/// Pieces whose colours are numbered without gaps. One that occurs both along the frame and inside
/// gets two numbers, since those sides never meet.
struct NumberedPieces {
  explicit NumberedPieces(const Puzzle& puzzle);

  std::vector<Sides> sides;
  std::vector<Stock> stocks{1};  ///< By colour, before any piece is placed.
};

/// The changes in the logarithm of the number of pairings.
class Pairings {
 public:
  [[nodiscard]] static const Pairings& table();

  /// When one of so many sides is placed.
  [[nodiscard]] float of_taking(int sides) const { return -logs_[sides]; }
  [[nodiscard]] float of_spare(int before, int after) const {
    return costs_[most + before] - costs_[most + after];
  }

  /// Stands for the colour across an edge that has no piece beyond it yet.
  static constexpr Colour unmet = 255;

  /// Places a piece that shows `sides` against the colours `met`, and returns the change.
  float place(Stock* stocks, const Sides& sides, const Sides& met) const {
    float gain = 0;
    const auto change = [&](Colour colour, int by) {
      std::int16_t& spare = stocks[colour].spare;
      gain += of_spare(spare, spare + by);
      spare = static_cast<std::int16_t>(spare + by);
    };
    for (int side = 0; side < 4; ++side) {
      gain += of_taking(stocks[sides[side]].sides--);
      if (met[side] == unmet) {
        change(sides[side], -2);
      } else if (met[side] != sides[side]) {
        change(sides[side], -1);
        change(met[side], 1);
      }
    }
    return gain;
  }

 private:
  static constexpr int most = 4 * max_cells + 8;

  Pairings();

  std::array<float, most> logs_{};
  std::array<float, 2 * most + 1> costs_{};
};

}  // namespace tessarun::puzzle
