#pragma once

#include <cstdint>

#include "common/life/strip.hpp"
#include "common/system/pages.hpp"

namespace tessarun::life::tuned {

/// One generation of a strip and its halos, at a bit a cell, in plain order. In this folder, rows
/// count from the strip's top, and the x of a Box counts bytes from its left edge.
class BitRows {
 public:
  /// What lies beyond the left and right edges.
  enum class Sides : std::uint8_t { dead, wrapped, halos };

  BitRows(Coord width, Coord height, int halo_rows, Sides sides);

  [[nodiscard]] std::uint8_t* row(Coord y) const { return first_row_ + y * pitch_; }

  /// Copies `bytes` of a row. They may reach 8 beyond either edge, into its sides. Up to 16 bytes
  /// after those in `to` are spoilt.
  void read(Coord y, Range bytes, std::uint8_t* to) const;

  /// The 64 cells from the left edge on, and those up to the right one. A short row is repeated.
  [[nodiscard]] std::uint64_t first_cells(Coord y) const;
  [[nodiscard]] std::uint64_t last_cells(Coord y) const;

  /// The word beyond that edge, which those of the following rows follow. Requires halos there.
  [[nodiscard]] std::uint64_t* side_halo(Side side, Coord y) const {
    return &side_halos_[static_cast<int>(side) * stored_rows_ + halo_rows_ + y];
  }

  /// Whether it is small enough to stay in the caches.
  [[nodiscard]] bool is_small() const { return is_small_; }

  /// Starts bringing `bytes` of these rows into the second cache.
  void fetch(Range rows, Range bytes) const {
    constexpr Coord line_bytes = 64;
    for (Coord y = rows.begin; y < rows.end; ++y) {
      for (Coord x = bytes.begin; x < bytes.end; x += line_bytes)
        __builtin_prefetch(row(y) + x, 0, 2);
      __builtin_prefetch(row(y) + bytes.end - 1, 0, 2);
      asm volatile("");  // GCC drops a loop that only prefetches.
    }
  }

  /// Drops the bits beyond the right edge.
  void write(Coord y, Range bytes, const std::uint8_t* from) const;

 private:
  /// The 64 cells that follow the right edge, and those that precede the left one.
  [[nodiscard]] std::uint64_t cells_after(Coord y) const;
  [[nodiscard]] std::uint64_t cells_before(Coord y) const;

  Coord width_;
  Coord pitch_;
  Coord halo_rows_;
  Coord stored_rows_;
  Sides sides_;
  bool is_small_;
  Pages pages_;
  std::uint8_t* first_row_;
  std::unique_ptr<std::uint64_t[]> side_halos_;
};

}  // namespace tessarun::life::tuned
