#pragma once

#include <vector>

#include "common/render/grid.hpp"

namespace tessarun::render {

/// A cost for each cell of a grid, spread evenly over the cell's pixels.
struct CostMap {
  Grid grid;
  std::vector<float> costs;

  [[nodiscard]] static CostMap by_area(const Grid& grid);

  /// Requires cells that are made of whole cells of this map.
  [[nodiscard]] CostMap gathered_into(const Grid& cells) const;

  /// Of each cell's cost per pixel, as the forest learns it.
  [[nodiscard]] std::vector<float> log_densities() const;
};

/// Gives the cost of any rectangle at once.
class CostTable {
 public:
  explicit CostTable(const CostMap& map);

  [[nodiscard]] double cost_of(Rect rect) const;

  /// The x before which `share` of the frame's cost lies, as a share of the width.
  [[nodiscard]] double quantile_along_x(double share) const;

  /// A kd-split into `count` regions of equal cost, always across the longer side. Regions start at
  /// the corners of packets, and are empty only where there are too few packets to go round.
  [[nodiscard]] std::vector<Rect> split(int count) const;

 private:
  [[nodiscard]] double cost_before(int x, int y) const;
  void split_into(Rect rect, int count, std::vector<Rect>& regions) const;

  Grid grid_;
  std::vector<double> sums_;  ///< Above and left of each corner of the cells.
};

}  // namespace tessarun::render
