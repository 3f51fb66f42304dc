#pragma once

#include <cstdint>
#include <vector>

#include "common/life/tuned/bit_rows.hpp"
#include "common/life/tuned/sheet_kernel.hpp"
#include "common/life/tuned/sheet_plan.hpp"
#include "common/system/pages.hpp"

namespace tessarun::life::tuned {

/// Marks the cells of a sheet that lie in a region: those that a dead or frozen edge lets change,
/// or those that count for the population.
class SheetMasks {
 public:
  enum class Margins : std::uint8_t { marked, left_out };

  /// `region` is in cells from the strip's top left corner.
  SheetMasks(const SheetKernel& kernel, const Box& region, Margins margins);

  /// A mask for each row of the sheet, margins included, or null if all its cells are marked.
  /// Valid until the next call.
  [[nodiscard]] const std::uint8_t* const* of(const Sheet& sheet, int generations);

 private:
  [[nodiscard]] Box marked_in(const Patch& patch, int generations) const;
  void draw(const Sheet& sheet, int generations, Coord row, std::uint8_t* mask) const;

  SheetKernel kernel_;
  Box region_;
  Margins margins_;
  Pages masks_;
  std::vector<Coord> first_rows_;  ///< Those where the mask may change.
  std::vector<const std::uint8_t*> mask_of_row_;
};

/// One thread's means to take a sheet through a time block.
class SheetRunner {
 public:
  /// The boxes are in cells from the strip's top left corner.
  SheetRunner(const SheetKernel& kernel, const Box& changeable, const Box& own);

  /// Writes the sheet's patches in `to`. `parity` is that of the generation in `from`.
  void run(const Sheet& sheet, int parity, int generations, Counted counted, const BitRows& from,
           const BitRows& to);

  /// Boxes that hold all the live cells written so far. The caller empties it.
  [[nodiscard]] std::vector<Box>& live_boxes() { return live_boxes_; }
  /// Likewise, of the sheets so far.
  [[nodiscard]] Populations& populations() { return populations_; }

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
  SheetMasks masks_;
  SheetMasks own_cells_;
  Coord window_rows_;
  Coord window_top_ = 0;
  Pages windows_;
  std::vector<std::uint8_t> any_row_;
  std::vector<Box> live_boxes_;
  Populations populations_{};
};

}  // namespace tessarun::life::tuned
