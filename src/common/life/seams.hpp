// A grid with joined edges is one tile of a wallpaper pattern: copies of it, moved, turned or
// reflected, fill the plane. So an engine that knows only the plane can run it. Lay the nearest d
// cells of the copies around the grid, advance d generations, and clear all that lies outside.
#pragma once

#include <span>
#include <vector>

#include "common/life/pieces.hpp"
#include "common/life/rule.hpp"

namespace tessarun::life {

class Seams {
 public:
  static constexpr Coord greatest_depth = 64;

  /// For a grid that wraps.
  Seams(const Grid& grid, const Rule& rule);

  /// The most generations for one laying. It is 1 where a copy is turned and the rule would not
  /// treat it alike.
  [[nodiscard]] Coord depth() const { return depth_; }

  /// Gives `sink` the cells within `depth` outside the grid, from those of its rim_of().
  void lay(std::span<const Bytes> rim, Coord depth, const RunSink& sink) const;

  /// Where a copy lies.
  struct Image {
    Orientation turn;
    Coord dx = 0;
    Coord dy = 0;

    [[nodiscard]] Box of(const Box& box) const;
    [[nodiscard]] Image after(const Image& first) const;
    [[nodiscard]] Image inverse() const;

    auto operator<=>(const Image&) const = default;
  };

 private:
  Grid grid_;
  std::vector<Image> images_;
  Coord depth_ = greatest_depth;
};

/// Boxes that cover the cells within `depth` of a bounded edge.
[[nodiscard]] std::vector<Box> rim_of(const Grid& grid, Coord depth);

/// How many cells lie between a box that is not empty and the nearest bounded edge.
[[nodiscard]] Coord clearance(const Grid& grid, const Box& box);

}  // namespace tessarun::life
