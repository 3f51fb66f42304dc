#pragma once

#include "common/life/pieces.hpp"

namespace tessarun::life {

/// A part of the plane, in square pixels of `shrink` cells a side.
struct View {
  Coord left = 0;
  Coord top = 0;
  Coord shrink = 1;
  Coord width_px = 1;
  Coord height_px = 1;

  [[nodiscard]] Range rows() const { return {top, top + height_px * shrink}; }
  [[nodiscard]] Box box() const { return {{left, left + width_px * shrink}, rows()}; }

  /// The lines of pixels that have some of these of its rows.
  [[nodiscard]] Range lines_of(Range some) const {
    return {(some.begin - top) / shrink, divide_up(some.end - top, shrink)};
  }

  /// Shows all of `box` in at most `side_px` pixels a side.
  [[nodiscard]] static View of(const Box& box, Coord side_px);
  /// If pixels are very large, moves their borders a little, onto those of a quadtree's nodes. It
  /// can then be drawn from the nodes' populations.
  [[nodiscard]] View aligned(Coord grain = 0) const;

  /// Adds the row's live cells to the counts of the line of pixels that it lies in.
  void count(const RowPiece& row, std::span<double> line) const;

  /// Shades from black to white by density. One live cell is enough to show.
  [[nodiscard]] std::uint8_t shade(double live_cells) const;

  void serialize(auto& archive, unsigned /*version*/) {
    archive& left& top& shrink& width_px& height_px;
  }
};

}  // namespace tessarun::life
