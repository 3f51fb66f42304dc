#pragma once

#include <array>
#include <map>
#include <vector>

#include "common/puzzle/batch/layout.hpp"
#include "common/puzzle/inventory.hpp"
#include "common/puzzle/walker.hpp"

namespace tessarun::puzzle::batch {

/// Translates one tree into the terms of layout.hpp. The board must not be a strip.
class Encoding {
 public:
  Encoding(const Plan& plan, const Tree& tree);
  Encoding(const Encoding&) = delete;  // The cells point into the tables.
  Encoding& operator=(const Encoding&) = delete;
  ~Encoding() = default;

  [[nodiscard]] Shape shape() const { return shape_; }

  /// For the states with `depth` pieces placed, which must leave two cells or more.
  [[nodiscard]] Level level(int depth) const {
    return {shape_, colour_bits_, cells_[depth], cells_[depth + 1]};
  }

  /// Writes `position`, with `depth` pieces placed, as the first state of `pool`.
  /// Returns whether it has any candidate.
  bool encode(const Position& position, int depth, Word* pool) const;

 private:
  /// The bits that count one kind's copies.
  struct Counter {
    int kind;
    bool interior;
    int word;  ///< Among the words of its sort.
    int shift;
    int slot_bit;
    Word take;
    /// The turns that this counter's slot stands for, the preferred one first.
    std::vector<Sides> turns;
  };

  /// The frontier's open rows and columns at one depth.
  struct OpenLine {
    Field field;
    bool is_row;
    int index;
    bool along_frame;
  };

  void number_colours(const Puzzle& puzzle);
  void place_counters(const Puzzle& puzzle, const Inventory& inventory);
  void place_fields(const Tree& tree);
  void fill_table(RimPattern pattern);
  void find_fits(const Plan& plan, const Tree& tree);
  [[nodiscard]] Word number_of(const Sides& sides, Side side) const {
    return colour_number_[is_frame_side(sides, side) ? 1 : 0][sides[side]];
  }

  /// Colours along the frame and inside it never meet, so each sort is numbered from 0.
  std::array<std::array<Colour, 256>, 2> colour_number_{};
  int colour_bits_ = 1;
  Shape shape_;
  std::vector<Counter> counters_;
  std::vector<Cell> cells_;
  std::vector<std::vector<OpenLine>> open_lines_;
  std::array<CellTable, 16> tables_;
  std::map<int, CellTable> fittings_;  ///< By rim pattern, or by 16 plus a cell that hints narrow.
};

}  // namespace tessarun::puzzle::batch
