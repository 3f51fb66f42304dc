#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace tessarun::puzzle {

inline constexpr int max_side = 16;
inline constexpr int max_cells = max_side * max_side;
/// Of a board that is only generated or shown.
inline constexpr int max_board_side = 256;
/// Distinct colours in one puzzle, besides the rim.
inline constexpr int max_colours = 63;

using Colour = std::uint8_t;
inline constexpr Colour rim = 0;

enum Side : std::uint8_t { north, east, south, west };

/// A piece's colours, indexed by Side.
using Sides = std::array<Colour, 4>;

/// The side that each column of a piece file is.
using EdgeOrder = std::array<Side, 4>;
inline constexpr EdgeOrder clockwise_from_north{north, east, south, west};

/// `sides` after `turns` clockwise quarter turns.
[[nodiscard]] constexpr Sides turned(const Sides& sides, int turns) {
  return {sides[(4 - turns) & 3], sides[(5 - turns) & 3], sides[(6 - turns) & 3],
          sides[(7 - turns) & 3]};
}

/// The first turn in which a piece shows `wanted`.
[[nodiscard]] constexpr std::optional<int> turns_to_show(const Sides& piece, const Sides& wanted) {
  for (int turns = 0; turns < 4; ++turns) {
    if (turned(piece, turns) == wanted) return turns;
  }
  return std::nullopt;
}

/// A set of sides: bit s stands for Side s.
using RimPattern = unsigned;

[[nodiscard]] constexpr RimPattern rim_of(const Sides& sides) {
  RimPattern pattern = 0;
  for (int side = 0; side < 4; ++side) pattern |= sides[side] == rim ? 1U << side : 0U;
  return pattern;
}

/// The turn of `sides` that compares lowest. Two pieces are identical if these are equal.
[[nodiscard]] constexpr Sides smallest_turn(const Sides& sides) {
  return std::min({sides, turned(sides, 1), turned(sides, 2), turned(sides, 3)});
}

/// A board's cells, numbered row by row from the top left.
struct Size {
  int width = 0;
  int height = 0;

  [[nodiscard]] constexpr int cells() const { return width * height; }
  [[nodiscard]] constexpr Size transposed() const { return {height, width}; }
  /// Where a cell lies in the transposed size, after a clockwise quarter turn of the board.
  [[nodiscard]] constexpr int cell_after_turn(int cell) const {
    return cell % width * height + height - 1 - cell / width;
  }
  /// The cell across a side that is not on the rim.
  [[nodiscard]] constexpr int beside(int cell, int side) const {
    return cell + std::array{-width, 1, width, -1}[side];
  }
  /// One cell wide or high, so that pieces touch the rim on opposite sides.
  [[nodiscard]] constexpr bool is_strip() const { return width == 1 || height == 1; }

  [[nodiscard]] constexpr RimPattern rim_at(int cell) const {
    const int row = cell / width;
    const int column = cell % width;
    return (row == 0 ? 1U << north : 0U) | (column == width - 1 ? 1U << east : 0U) |
           (row == height - 1 ? 1U << south : 0U) | (column == 0 ? 1U << west : 0U);
  }

  bool operator==(const Size&) const = default;

  void serialize(auto& archive, unsigned /*version*/) { archive& width& height; }
};

/// The first turn that shows the rim on exactly `pattern`, or -1 if there is none.
[[nodiscard]] constexpr int turns_to_fit(const Sides& sides, RimPattern pattern) {
  for (int turns = 0; turns < 4; ++turns) {
    if (rim_of(turned(sides, turns)) == pattern) return turns;
  }
  return -1;
}

/// A board and its pieces. There is one piece for each cell, with the rim sides that it needs.
struct Puzzle {
  Size size;
  std::vector<Sides> pieces;

  /// Whether the piece belongs in a corner, or at an end of a strip.
  [[nodiscard]] bool is_corner(int piece) const {
    return turns_to_fit(pieces[piece], size.rim_at(0)) >= 0;
  }

  bool operator==(const Puzzle&) const = default;

  void serialize(auto& archive, unsigned /*version*/) { archive& size& pieces; }
};

/// Whether that side of a piece meets a neighbour along the frame, rather than towards the inside.
[[nodiscard]] constexpr bool is_frame_side(const Sides& sides, int side) {
  return sides[(side + 1) & 3] == rim || sides[(side + 3) & 3] == rim;
}

/// A piece, numbered from 0 in file order, and its clockwise quarter turns.
struct Placement {
  std::uint8_t piece = 0;
  std::uint8_t turns = 0;

  void serialize(auto& archive, unsigned /*version*/) { archive& piece& turns; }
};

}  // namespace tessarun::puzzle
