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

  /// Adds the row's live cells to the counts of the line of pixels that it lies in.
  void count(const RowPiece& row, std::span<double> line) const;

  /// Shades from black to white by density. One live cell is enough to show.
  [[nodiscard]] std::uint8_t shade(double live_cells) const;

  void serialize(auto& archive, unsigned /*version*/) {
    archive& left& top& shrink& width_px& height_px;
  }
};

}  // namespace tessarun::life
