#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "common/puzzle/puzzle.hpp"

namespace tessarun::puzzle {

/// A piece that is fixed in a cell.
struct Hint {
  int cell = 0;
  Placement placement;

  void serialize(auto& archive, unsigned /*version*/) { archive& cell& placement; }
};

using Hints = std::vector<Hint>;

/// Where they are once their board, of `size`, has been given clockwise quarter turns.
[[nodiscard]] Hints turned_hints(Hints hints, Size size, int turns);

/// What hints demand of a board that is filled from its top left.
class Constraints {
 public:
  Constraints(const std::vector<Sides>& pieces, Size size, const Hints& hints);

  [[nodiscard]] const std::optional<Placement>& fixed_in(int cell) const { return fixed_[cell]; }
  [[nodiscard]] bool is_fixed(int piece) const { return is_fixed_[piece]; }

  /// Whether hints have any say in the cell's colours.
  [[nodiscard]] bool narrow(int cell) const { return fixed_[cell] || east_[cell] || south_[cell]; }

  /// Cells with one key admit the same pieces in the same turns.
  [[nodiscard]] int key_of(int cell) const {
    return narrow(cell) ? 16 + cell : static_cast<int>(size_.rim_at(cell));
  }

  /// Whether the piece, showing `sides`, may lie in the cell.
  [[nodiscard]] bool allow(int cell, int piece, const Sides& sides) const;

  /// Of the cell's east and south sides, those that differ from a hinted neighbour's.
  [[nodiscard]] int clashes(int cell, const Sides& sides) const {
    return static_cast<int>(east_[cell].value_or(sides[east]) != sides[east]) +
           static_cast<int>(south_[cell].value_or(sides[south]) != sides[south]);
  }

 private:
  Size size_;
  std::vector<std::optional<Placement>> fixed_;
  std::vector<Sides> fixed_sides_;
  std::vector<bool> is_fixed_;
  std::vector<std::optional<Colour>> east_;
  std::vector<std::optional<Colour>> south_;
};

/// Reads the CSV of docs/puzzle-tools.md, in the order of the cells. Throws InputError for a hint
/// that cannot fit, and says how it would. `edge_order` is the one that the pieces were read in.
[[nodiscard]] Hints read_hints(const std::filesystem::path& path, const Puzzle& puzzle,
                               const EdgeOrder& edge_order, bool mandatory_only);

}  // namespace tessarun::puzzle
