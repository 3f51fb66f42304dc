#pragma once

#include <cstdint>

#include "common/life/geometry.hpp"
#include "common/system/pages.hpp"

namespace tessarun::life::tuned {

/// One generation of a strip and its halos, at a bit a cell, in plain order. In this folder, rows
/// count from the strip's top, and the x of a Box counts bytes from its left edge.
class BitRows {
 public:
  BitRows(Coord width, Coord height, int halo_rows, bool wraps);

  [[nodiscard]] std::uint8_t* row(Coord y) const { return first_row_ + y * pitch_; }

  /// Copies `bytes` of a row. They may reach 8 beyond either edge, where the cells are dead or
  /// wrap around. Up to 16 bytes after those in `to` are spoilt.
  void read(Coord y, Range bytes, std::uint8_t* to) const;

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
  [[nodiscard]] std::uint64_t cells_after(const std::uint8_t* cells) const;
  [[nodiscard]] std::uint64_t cells_before(const std::uint8_t* cells) const;

  Coord width_;
  Coord pitch_;
  bool wraps_;
  bool is_small_;
  Pages pages_;
  std::uint8_t* first_row_;
};

}  // namespace tessarun::life::tuned
