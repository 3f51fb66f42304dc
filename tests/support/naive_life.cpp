#include "support/naive_life.hpp"

namespace tessarun::test {
namespace {

using life::Coord;
using life::Edge;

/// One axis of the array. An infinite one is cut off beyond the reach of light.
struct Line {
  Line(const life::Axis& axis, life::Range live, int generations)
      : edge(axis.edge),
        first(edge == Edge::open ? live.begin - generations : -(axis.size / 2)),
        size(edge == Edge::open ? live.size() + 2 * generations : axis.size) {}

  /// -1 beyond an edge.
  [[nodiscard]] Coord index(Coord at) const {
    if (at >= 0 && at < size) return at;
    return edge == Edge::wrap ? (at + size) % size : -1;
  }
  [[nodiscard]] bool is_frozen(Coord at) const {
    return edge == Edge::frozen && (at == 0 || at == size - 1);
  }

  Edge edge;
  Coord first;
  Coord size;
};

using Array = std::vector<std::vector<int>>;

int block_population(const Array& alive, const Line& across, const Line& down, Coord x, Coord y) {
  int count = 0;
  for (const Coord row : {down.index(y - 1), y, down.index(y + 1)}) {
    for (const Coord column : {across.index(x - 1), x, across.index(x + 1)}) {
      if (row >= 0 && column >= 0) count += alive[row][column];
    }
  }
  return count;
}

}  // namespace

Cells evolve_naively(const Cells& cells, life::Rule rule, const life::Grid& grid, int generations) {
  life::Box live;
  for (const auto& [y, x] : cells) live.include({{x, x + 1}, {y, y + 1}});
  const Line across(grid.x, live.x, generations);
  const Line down(grid.y, live.y, generations);
  Array alive(down.size, std::vector<int>(across.size));
  for (const auto& [y, x] : cells) alive[y - down.first][x - across.first] = 1;

  for (int generation = 0; generation < generations; ++generation) {
    const Array before = alive;
    for (Coord y = 0; y < down.size; ++y) {
      for (Coord x = 0; x < across.size; ++x) {
        if (down.is_frozen(y) || across.is_frozen(x)) continue;
        const int neighbours = block_population(before, across, down, x, y) - before[y][x];
        alive[y][x] = (before[y][x] == 1 ? rule.survival : rule.birth) >> neighbours & 1;
      }
    }
  }
  Cells after;
  for (Coord cell = 0; cell < down.size * across.size; ++cell) {
    const Coord y = cell / across.size;
    const Coord x = cell % across.size;
    if (alive[y][x] == 1) after.emplace_back(y + down.first, x + across.first);
  }
  return after;
}

}  // namespace tessarun::test
