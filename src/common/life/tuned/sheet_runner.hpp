#pragma once

#include <cstdint>
#include <vector>

#include "common/life/tuned/bit_rows.hpp"
#include "common/life/tuned/sheet_kernel.hpp"
#include "common/life/tuned/sheet_plan.hpp"
#include "common/system/pages.hpp"

namespace tessarun::life::tuned {

/// Holds the cells at a dead or frozen edge still, through all the generations of a time block.
class SheetMasks {
 public:
  /// `changeable` is in cells from the strip's top left corner.
  SheetMasks(const SheetKernel& kernel, const Box& changeable);

  /// A mask for each row of the sheet, margins included, or null if all its cells may change.
  /// Valid until the next call.
  [[nodiscard]] const std::uint8_t* const* of(const Sheet& sheet, int generations);

 private:
  void draw(const Sheet& sheet, int generations, Coord row, std::uint8_t* mask) const;

  SheetKernel kernel_;
  Box changeable_;
  Pages masks_;
  std::vector<Coord> first_rows_;  ///< Those where the mask may change.
  std::vector<const std::uint8_t*> mask_of_row_;
};

/// One thread's means to take a sheet through a time block.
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
