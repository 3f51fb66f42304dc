#pragma once

#include <vector>

#include "common/life/tuned/bit_rows.hpp"
#include "common/life/tuned/sheet_masks.hpp"

namespace tessarun::life::tuned {

/// One thread's means to take a sheet through a time block.
///
/// The sheet streams through in chunks. Each chunk goes through all the generations while it is in
/// the L1 cache, moving up a row with each, since a row needs the one below it. Two windows hold
/// the even and the odd generations, and what a chunk leaves behind in them is what the next one
/// needs.
class SheetRunner {
 public:
  SheetRunner(const SheetKernel& kernel, RuleTerms terms, const Box& changeable);

  /// Writes the sheet's patches in `to`.
  void run(const Sheet& sheet, int generations, const BitRows& from, const BitRows& to);

  /// Boxes that hold all the live cells written so far. The caller empties it.
  [[nodiscard]] std::vector<Box>& live_boxes() { return live_boxes_; }

 private:
  /// Rows here count from the top of the sheet's margin.
  struct Pass {
    const Sheet& sheet;
    int generations;
    const BitRows& from;
    const BitRows& to;
  };

  [[nodiscard]] std::uint8_t* window_row(int generation, Coord row) const;
  void fetch_ahead(const Pass& pass, Range rows) const;
  void slide_windows(const Pass& pass, Coord next_row);
  void read_chunk(const Pass& pass, Range rows);
  void write_chunk(const Pass& pass, Range rows);

  SheetKernel kernel_;
  RuleTerms terms_;
  SheetMasks masks_;
  Coord window_rows_;
  Coord window_top_ = 0;
  Pages windows_;
  std::vector<std::uint8_t> any_row_;
  std::vector<Box> live_boxes_;
};

}  // namespace tessarun::life::tuned
