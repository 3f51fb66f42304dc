#include "common/life/tuned/sheet_runner.hpp"

#include <cstring>

namespace tessarun::life::tuned {
namespace {

/// The cells that are read for a patch.
Box reach_of(const Patch& patch, int generations) {
  const Range bytes = patch.box.x.grown(margin_bytes(generations));
  return {{8 * bytes.begin, 8 * bytes.end}, patch.box.y.grown(generations)};
}

}  // namespace

// A patch is at least three bytes wide with its margins, and changes the mask at most twice.
SheetMasks::SheetMasks(const SheetKernel& kernel, const Box& region, Margins margins)
    : kernel_(kernel),
      region_(region),
      margins_(margins),
      masks_(kernel.sheet_bytes() * kernel.row_stride()) {}

Box SheetMasks::marked_in(const Patch& patch, int generations) const {
  return reach_of(patch, margins_ == Margins::marked ? generations : 0).within(region_);
}

const std::uint8_t* const* SheetMasks::of(const Sheet& sheet, int generations) {
  const Coord rows = sheet.height + 2 * generations;
  bool is_needed = false;
  first_rows_ = {0, rows};
  for (const Patch& patch : sheet.patches) {
    const Box reach = reach_of(patch, generations);
    const Box marked = marked_in(patch, generations);
    is_needed |= marked != reach;
    for (const Coord y : {marked.y.begin, marked.y.end}) {
      first_rows_.push_back(std::clamp<Coord>(y - reach.y.begin, 0, rows));
    }
  }
  if (!is_needed) return nullptr;

  std::ranges::sort(first_rows_);
  first_rows_.erase(std::unique(first_rows_.begin(), first_rows_.end()), first_rows_.end());
  mask_of_row_.clear();
  for (std::size_t index = 0; index + 1 < first_rows_.size(); ++index) {
    std::uint8_t* const mask = masks_.data() + index * kernel_.row_stride();
    draw(sheet, generations, first_rows_[index], mask);
    mask_of_row_.resize(first_rows_[index + 1], mask);
  }
  return mask_of_row_.data();
}

void SheetMasks::draw(const Sheet& sheet, int generations, Coord row, std::uint8_t* mask) const {
  std::memset(mask, 0, kernel_.sheet_bytes());
  for (const Patch& patch : sheet.patches) {
    const Box marked = marked_in(patch, generations);
    const Range cells = marked.x.shifted(8 * (patch.offset - patch.box.x.begin));
    if (cells.empty() || !marked.y.contains(patch.box.y.begin - generations + row)) continue;
    const Range bytes{cells.begin / 8, divide_up(cells.end, 8)};
    std::memset(mask + bytes.begin, 0xff, bytes.size());
    mask[bytes.begin] &= static_cast<std::uint8_t>(0xff << (cells.begin % 8));
    mask[bytes.end - 1] &= static_cast<std::uint8_t>(0xff >> (8 * bytes.end - cells.end));
  }
  kernel_.to_planes(mask, 1);
}

}  // namespace tessarun::life::tuned
