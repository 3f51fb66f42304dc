#pragma once

#include <algorithm>
#include <cstddef>

namespace tessarun::render {

/// Rays go in packets of 4 x 4 pixels. Regions are cut between packets and a packet is always
/// traced whole, so no cut can change a pixel.
inline constexpr int packet_side = 4;
/// A tile shares one list of lights, and is the unit that is timed.
inline constexpr int tile_side = 16;

[[nodiscard]] constexpr int parts_of(int length, int part) { return (length + part - 1) / part; }

/// In pixels from the top left corner.
struct Rect {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;

  [[nodiscard]] int right() const { return x + width; }
  [[nodiscard]] int bottom() const { return y + height; }
  [[nodiscard]] std::size_t pixels() const { return static_cast<std::size_t>(width) * height; }
  bool operator==(const Rect&) const = default;

  /// Each removes the part before the cut, and returns it.
  Rect take_left(int cut_x) {
    const Rect taken{x, y, std::clamp(cut_x - x, 0, width), height};
    *this = {taken.right(), y, width - taken.width, height};
    return taken;
  }
  Rect take_top(int cut_y) {
    const Rect taken{x, y, width, std::clamp(cut_y - y, 0, height)};
    *this = {x, taken.bottom(), width, height - taken.height};
    return taken;
  }
};

/// The first edge of a tile after `place`.
[[nodiscard]] constexpr int next_tile_edge(int place) {
  return (place / tile_side + 1) * tile_side;
}

/// Calls `visit` with each part of `rect` that lies in one tile, row by row.
template <class Visit>
void for_each_tile(Rect rect, Visit visit) {
  while (rect.pixels() > 0) {
    Rect band = rect.take_top(next_tile_edge(rect.y));
    while (band.width > 0) visit(band.take_left(next_tile_edge(band.x)));
  }
}

/// A frame in square cells, numbered row by row. Those at the right and bottom may be cut short.
struct Grid {
  int width = 0;
  int height = 0;
  int side = tile_side;

  [[nodiscard]] int columns() const { return parts_of(width, side); }
  [[nodiscard]] int rows() const { return parts_of(height, side); }
  [[nodiscard]] int cells() const { return columns() * rows(); }
  [[nodiscard]] Rect frame() const { return {0, 0, width, height}; }
  [[nodiscard]] int cell_at(int x, int y) const { return y / side * columns() + x / side; }
  [[nodiscard]] Rect rect_of(int cell) const {
    const int x = cell % columns() * side;
    const int y = cell / columns() * side;
    return {x, y, std::min(side, width - x), std::min(side, height - y)};
  }

  /// The cells whose costs are predicted: whole tiles, and few enough to keep planning cheap.
  [[nodiscard]] Grid coarse() const {
    constexpr int most_cells = 1000;
    Grid grid{width, height, tile_side};
    while (grid.cells() > most_cells) grid.side += tile_side;
    return grid;
  }
};

}  // namespace tessarun::render
