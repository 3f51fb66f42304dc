#pragma once

#include <cstdint>
#include <vector>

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

}  // namespace tessarun::life::tuned
