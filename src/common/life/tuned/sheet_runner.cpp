// Takes a sheet through all the generations of a time block in one pass over memory, by time
// skewing (Wonnacott, 2000). The sheet streams through in chunks. Each chunk goes through all the
// generations while it is in the L1 cache, moving up a row with each, since a row needs the one
// below it. Two windows hold the even and the odd generations.
//
// Invariant: what a chunk leaves behind in the windows is what the next one needs above it.

#include "common/life/tuned/sheet_runner.hpp"

#include <cstring>

#include "common/life/strip.hpp"

namespace tessarun::life::tuned {
namespace {

// More would mean fewer slides, but the windows should stay in the L2 cache. The speed
// changes by 5% or less with this and with the size of a chunk.
constexpr int chunks_per_window = 4;

}  // namespace

SheetRunner::SheetRunner(const SheetKernel& kernel, const Box& changeable, const Box& own)
    : kernel_(kernel),
      masks_(kernel, changeable, SheetMasks::Margins::marked),
      own_cells_(kernel, own, SheetMasks::Margins::left_out),
      window_rows_(max_depth + 1 + chunks_per_window * kernel.chunk_rows),
      windows_(2 * window_rows_ * kernel.row_stride()),
      any_row_(kernel.sheet_bytes()) {}

std::uint8_t* SheetRunner::window_row(int generation, Coord row) const {
  return windows_.data() +
         (generation % 2 * window_rows_ + row - window_top_) * kernel_.row_stride();
}

void SheetRunner::run(const Sheet& sheet, int parity, int generations, Counted counted,
                      const BitRows& from, const BitRows& to) {
  const Pass pass{.sheet = sheet, .generations = generations, .from = from, .to = to};
  const std::uint8_t* const* const masks = masks_.of(sheet, generations);
  const std::uint8_t* const* const own =
      counted.any() ? own_cells_.of(sheet, generations) : nullptr;
  const Coord all_rows = sheet.height + 2 * generations;
  window_top_ = 0;
  for (Coord top = 0; top < all_rows; top += kernel_.chunk_rows) {
    const Range chunk{top, std::min(top + kernel_.chunk_rows, all_rows)};
    if (chunk.end > window_top_ + window_rows_) slide_windows(pass, top);
    read_chunk(pass, chunk);

    Range rows = chunk;
    for (int generation = 1; generation <= generations; ++generation) {
      rows = {std::max<Coord>(generation, chunk.begin - generation), chunk.end - generation};
      if (rows.empty()) break;
      fetch_ahead(pass, chunk.part(generation - 1, generations));
      kernel_.step(window_row(generation - 1, rows.begin), window_row(generation, rows.begin),
                   static_cast<int>(rows.size()), masks == nullptr ? nullptr : masks + rows.begin,
                   kernel_.sweeps[(parity + generation - 1) % 2]);
      if (own != nullptr && counted[generation - 1])
        populations_[generation - 1] += kernel_.population(
            window_row(generation, rows.begin), static_cast<int>(rows.size()), own + rows.begin);
    }
    if (!rows.empty()) write_chunk(pass, rows);
  }
}

// A patch's rows lie far apart, which defeats the processor's own prefetching. So between the
// steps, a few at a time are fetched of those that the chunk will write and the next one read.
void SheetRunner::fetch_ahead(const Pass& pass, Range rows) const {
  if (rows.empty() || pass.from.is_small()) return;
  for (const auto& [box, offset] : pass.sheet.patches) {
    const Range ys = rows.shifted(box.y.begin - pass.generations);
    pass.from.fetch(ys.shifted(kernel_.chunk_rows).within(box.y.grown(pass.generations)), box.x);
    pass.to.fetch(ys.shifted(-pass.generations).within(box.y), box.x);
  }
}

void SheetRunner::slide_windows(const Pass& pass, Coord next_row) {
  const Range kept{next_row - pass.generations - 1, next_row};
  for (const int parity : {0, 1}) {
    std::memmove(window_row(parity, window_top_), window_row(parity, kept.begin),
                 kept.size() * kernel_.row_stride());
  }
  window_top_ = kept.begin;
}

void SheetRunner::read_chunk(const Pass& pass, Range rows) {
  const Coord margin = margin_bytes(pass.generations);
  // From left to right, since a read spoils the bytes after it.
  for (const Patch& patch : pass.sheet.patches) {
    const Range bytes = patch.box.x.grown(margin);
    const Range its_rows = patch.box.y.grown(pass.generations);
    for (Coord row = rows.begin; row < rows.end; ++row) {
      std::uint8_t* const to = window_row(0, row) + patch.offset - margin;
      if (row < its_rows.size()) {
        pass.from.read(its_rows.begin + row, bytes, to);
      } else {
        std::memset(to, 0, bytes.size());  // Leftovers would pass for live cells.
      }
    }
  }
  kernel_.to_planes(window_row(0, rows.begin), static_cast<int>(rows.size()));
}

void SheetRunner::write_chunk(const Pass& pass, Range rows) {
  kernel_.from_planes(window_row(pass.generations, rows.begin), static_cast<int>(rows.size()),
                      any_row_.data());
  for (const Patch& patch : pass.sheet.patches) {
    const Coord first_y = patch.box.y.begin - pass.generations;
    const Range ys = rows.shifted(first_y).within(patch.box.y);
    for (Coord y = ys.begin; y < ys.end; ++y) {
      pass.to.write(y, patch.box.x, window_row(pass.generations, y - first_y) + patch.offset);
    }
    const Range live = nonzero_bytes(std::span(any_row_).subspan(patch.offset, patch.box.x.size()));
    if (!live.empty() && !ys.empty()) live_boxes_.push_back({live.shifted(patch.box.x.begin), ys});
  }
}

}  // namespace tessarun::life::tuned
