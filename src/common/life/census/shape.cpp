#include "common/life/census/shape.hpp"

#include <numeric>

namespace tessarun::life::census {

Box box_of(const Shape& shape) {
  if (shape.empty()) return {};
  const auto [left, right] = std::ranges::minmax(shape, {}, &Cell::x);
  return {{left.x, right.x + 1}, {shape.front().y, shape.back().y + 1}};
}

Shape moved(Shape shape, Cell by) {
  for (Cell& cell : shape) cell = cell + by;
  return shape;
}

Cell normalise(Shape& shape) {
  if (shape.empty()) return {};
  const Cell corner{shape.front().y, std::ranges::min(shape, {}, &Cell::x).x};
  for (Cell& cell : shape) cell = cell - corner;
  return corner;
}

// Three cursors, one for each row of a block, sweep the list.
Shape next_generation(const Shape& shape, const Rule& rule) {
  Shape next;
  const Cell end{INT32_MAX, 0};
  const auto cell_at = [&](std::size_t index) { return index < shape.size() ? shape[index] : end; };
  std::array<std::size_t, 3> cursors{};
  // The next cell with a live neighbour.
  const auto first_reached = [&] {
    Cell first = end;
    for (int row = 0; row < 3; ++row) {
      if (cursors[row] < shape.size())
        first = std::min(first, shape[cursors[row]] - Cell{row - 1, 1});
    }
    return first;
  };
  unsigned block = 0;
  for (Cell centre = first_reached(); centre != end;
       centre = (block & 0b011'011'011) != 0 ? centre + Cell{0, 1} : first_reached()) {
    block = block << 1 & 0b110'110'110;
    for (int row = 0; row < 3; ++row) {
      const bool is_live = cell_at(cursors[row]) == centre + Cell{row - 1, 1};
      block |= (is_live ? 1U : 0U) << (6 - 3 * row);
      cursors[row] += is_live ? 1 : 0;
    }
    if (rule.next_state(block)) next.push_back(centre);
  }
  return next;
}

std::optional<Cycle> cycle_of(const Shape& shape, const RulePair& rules, int longest_period) {
  constexpr std::size_t most_cells_in_all = 20'000'000;
  const auto is_copy = [](const Shape& one, const Shape& other) {
    return std::ranges::equal(one, other, [&](Cell first, Cell second) {
      return first - one.front() == second - other.front();
    });
  };
  Cycle cycle{{shape}};
  std::size_t cells = 0;
  for (int done = 1; done <= longest_period && cells < most_cells_in_all; ++done) {
    Shape next = next_generation(cycle.phases.back(), rules[(done - 1) % 2]);
    if ((done % 2 == 0 || rules[0] == rules[1]) && is_copy(next, shape)) {
      cycle.shift = next.front() - shape.front();
      return cycle;
    }
    const bool has_settled = done > 4 && is_copy(next, cycle.phases[done - 4]);
    if (next.empty() || has_settled || next.size() > 16 * shape.size() + 200) break;
    cells += next.size();
    cycle.phases.push_back(std::move(next));
  }
  return std::nullopt;
}

Groups::Groups(std::size_t count) : firsts_(count) { std::iota(firsts_.begin(), firsts_.end(), 0); }

}  // namespace tessarun::life::census
