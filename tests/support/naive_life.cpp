#include "support/naive_life.hpp"

namespace tessarun::test {
namespace {

using life::Coord;
using life::Edge;
using life::Join;

/// One axis of the array. An infinite one is cut off beyond the reach of light.
struct Line {
  Line(const life::Axis& axis, life::Range live, int generations)
      : edge(axis.edge),
        first(edge == Edge::open ? live.begin - generations : -(axis.size / 2)),
        size(edge == Edge::open ? live.size() + 2 * generations : axis.size) {}

  [[nodiscard]] bool has(Coord at) const { return at >= 0 && at < size; }
  [[nodiscard]] Coord wrapped(Coord at) const { return (at % size + size) % size; }
  [[nodiscard]] bool is_frozen(Coord at) const {
    return edge == Edge::frozen && (at == 0 || at == size - 1);
  }

  Edge edge;
  Coord first;
  Coord size;
};

using Array = std::vector<std::vector<unsigned>>;

/// Brings `out`, which lies beyond an end of `line`, back in. `along` lies on the `other` line.
/// Edges are joined as in "Bounded Grids" in Golly's help.
void cross_edge(Join join, const Line& line, Coord& out, const Line& other, Coord& along,
                Join reversing, Coord shift) {
  if (join == Join::sphere) {
    out = std::exchange(along, out < 0 ? 0 : line.size - 1);
    return;
  }
  if (join == reversing || join == Join::cross) along = other.size - 1 - along;
  along += out < 0 || join != Join::straight ? -shift : shift;
  if (shift != 0) along = other.wrapped(along);
  out = line.wrapped(out);
}

unsigned state_at(const Array& alive, const life::Grid& grid, const Line& across, const Line& down,
                  Coord x, Coord y) {
  while (!across.has(x) || !down.has(y)) {
    if ((down.has(y) ? across : down).edge != Edge::wrap) return 0;
    if (down.has(y)) {
      cross_edge(grid.join, across, x, down, y, Join::reversed_y, grid.shift_y);
    } else {
      cross_edge(grid.join, down, y, across, x, Join::reversed_x, grid.shift_x);
    }
  }
  return alive[y][x];
}

/// The nine cells around one, as bits from the top left.
unsigned block_at(const Array& alive, const life::Grid& grid, const Line& across, const Line& down,
                  Coord x, Coord y) {
  const bool is_inside = x > 0 && y > 0 && x + 1 < across.size && y + 1 < down.size;
  unsigned block = 0;
  for (Coord row = y - 1; row <= y + 1; ++row) {
    for (Coord column = x - 1; column <= x + 1; ++column)
      block = 2 * block +
              (is_inside ? alive[row][column] : state_at(alive, grid, across, down, column, row));
  }
  return block;
}

}  // namespace

life::Box box_of(const Cells& cells) {
  life::Box box;
  for (const auto& [y, x] : cells) box.include({{x, x + 1}, {y, y + 1}});
  return box;
}

Cells evolve_naively(const Cells& cells, const life::RulePair& rules, const life::Grid& grid,
                     int generations) {
  const life::Box live = box_of(cells);
  const Line across(grid.x, live.x, generations);
  const Line down(grid.y, live.y, generations);
  Array alive(down.size, std::vector<unsigned>(across.size));
  for (const auto& [y, x] : cells) alive[y - down.first][x - across.first] = 1;

  for (int generation = 0; generation < generations; ++generation) {
    const Array before = alive;
    for (Coord y = 0; y < down.size; ++y) {
      for (Coord x = 0; x < across.size; ++x) {
        if (down.is_frozen(y) || across.is_frozen(x)) continue;
        const unsigned block = block_at(before, grid, across, down, x, y);
        alive[y][x] = rules[generation % 2].next_state(block) ? 1 : 0;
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
