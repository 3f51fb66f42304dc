// The costs of rectangles, from a summed-area table (Crow, 1984). Cost is even within a cell, so
// bilinear interpolation of the table is exact at any pixel. The split is recursive bisection
// (Berger and Bokhari, 1987): each cut is found by binary search, and gives either side a share of
// the cost in proportion to its workers.

#include "common/render/balance/cost_map.hpp"

#include <boost/iterator/counting_iterator.hpp>

#include <algorithm>
#include <cmath>

#include "common/system/contract.hpp"

namespace tessarun::render {
namespace {

/// The cell that holds `place`, and how far into it that is.
std::pair<int, double> locate(int place, int length, int side) {
  const int cell = std::min(place, length - 1) / side;
  return {cell, 1.0 * (place - cell * side) / std::min(side, length - cell * side)};
}

}  // namespace

CostMap CostMap::by_area(const Grid& grid) {
  CostMap map{grid};
  for (int cell = 0; cell < grid.cells(); ++cell)
    map.costs.push_back(static_cast<float>(grid.rect_of(cell).pixels()));
  return map;
}

CostMap CostMap::gathered_into(const Grid& cells) const {
  TESSARUN_EXPECTS(cells.side % grid.side == 0);
  CostMap map{cells, std::vector<float>(cells.cells())};
  auto cost = costs.begin();
  for (int y = 0; y < grid.height; y += grid.side) {
    for (int x = 0; x < grid.width; x += grid.side) map.costs[cells.cell_at(x, y)] += *cost++;
  }
  return map;
}

std::vector<float> CostMap::log_densities() const {
  std::vector<float> logs(costs.size());
  for (int cell = 0; cell < grid.cells(); ++cell) {
    logs[cell] =
        std::log(std::max(costs[cell] / static_cast<float>(grid.rect_of(cell).pixels()), 1e-12F));
  }
  return logs;
}

CostTable::CostTable(const CostMap& map)
    : grid_(map.grid), sums_(static_cast<std::size_t>(grid_.columns() + 1) * (grid_.rows() + 1)) {
  const int columns = grid_.columns();
  for (int row = 0; row < grid_.rows(); ++row) {
    double in_row = 0;
    for (int column = 0; column < columns; ++column) {
      in_row += map.costs[row * columns + column];
      const int above = row * (columns + 1) + column + 1;
      sums_[above + columns + 1] = sums_[above] + in_row;
    }
  }
}

double CostTable::cost_before(int x, int y) const {
  const auto [column, across] = locate(x, grid_.width, grid_.side);
  const auto [row, down] = locate(y, grid_.height, grid_.side);
  const double* upper = &sums_[row * (grid_.columns() + 1) + column];
  const double* lower = upper + grid_.columns() + 1;
  return std::lerp(std::lerp(upper[0], upper[1], across), std::lerp(lower[0], lower[1], across),
                   down);
}

double CostTable::cost_of(Rect rect) const {
  return cost_before(rect.right(), rect.bottom()) - cost_before(rect.x, rect.bottom()) -
         cost_before(rect.right(), rect.y) + cost_before(rect.x, rect.y);
}

double CostTable::quantile_along_x(double share) const {
  const double wanted = share * sums_.back();
  const auto is_short = [&](int x) { return cost_before(x, grid_.height) < wanted; };
  using Place = boost::counting_iterator<int>;
  return 1.0 * *std::partition_point(Place(0), Place(grid_.width), is_short) / grid_.width;
}

std::vector<Rect> CostTable::split(int count) const {
  TESSARUN_EXPECTS(count >= 1);
  std::vector<Rect> regions;
  split_into(grid_.frame(), count, regions);
  return regions;
}

void CostTable::split_into(Rect rect, int count, std::vector<Rect>& regions) const {
  const bool is_wide = rect.width >= rect.height;
  const int packets = parts_of(is_wide ? rect.width : rect.height, packet_side);
  if (count == 1 || packets < 2) {
    regions.push_back(rect);
    regions.resize(regions.size() + count - 1);
    return;
  }
  const auto take = [is_wide](Rect& from, int taken) {
    return is_wide ? from.take_left(from.x + taken * packet_side)
                   : from.take_top(from.y + taken * packet_side);
  };
  const int first_count = count / 2;
  const double wanted = cost_of(rect) * first_count / count;
  const auto excess = [&](int taken) {
    Rect rest = rect;
    return cost_of(take(rest, taken)) - wanted;
  };
  int low = 1;
  int high = packets - 1;
  while (high - low > 1) {
    const int middle = (low + high) / 2;
    (excess(middle) < 0 ? low : high) = middle;
  }
  const Rect first = take(rect, std::abs(excess(low)) <= std::abs(excess(high)) ? low : high);
  split_into(first, first_count, regions);
  split_into(rect, count - first_count, regions);
}

}  // namespace tessarun::render
