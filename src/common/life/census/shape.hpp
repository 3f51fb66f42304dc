// Small patterns as lists of cells, for telling what they are.
#pragma once

#include <optional>
#include <vector>

#include "common/life/geometry.hpp"
#include "common/life/rule.hpp"

namespace tessarun::life::census {

struct Cell {
  std::int32_t y = 0;
  std::int32_t x = 0;

  Cell operator+(Cell other) const { return {y + other.y, x + other.x}; }
  Cell operator-(Cell other) const { return {y - other.y, x - other.x}; }
  bool operator==(const Cell&) const = default;
  auto operator<=>(const Cell& other) const { return order() <=> other.order(); }

  [[nodiscard]] std::int64_t order() const { return (std::int64_t{y} << 32) + x; }
};

/// In reading order.
using Shape = std::vector<Cell>;

[[nodiscard]] Box box_of(const Shape& shape);
[[nodiscard]] Shape moved(Shape shape, Cell by);
/// Moves its box to (0, 0), and returns where that was.
Cell normalise(Shape& shape);

/// On the plane, under a rule without B0.
[[nodiscard]] Shape next_generation(const Shape& shape, const Rule& rule);

/// One period of a still life, an oscillator or a spaceship.
struct Cycle {
  std::vector<Shape> phases;
  Cell shift;  ///< In that time.

  [[nodiscard]] int period() const { return static_cast<int>(phases.size()); }
  /// Up to and with the period.
  [[nodiscard]] Shape phase(int index) const {
    return index < period() ? phases[index] : moved(phases.front(), shift);
  }
};

/// Nothing unless the shape itself comes back in time. A large one gets less time.
[[nodiscard]] std::optional<Cycle> cycle_of(const Shape& shape, const RulePair& rules,
                                            int longest_period);

/// Sets of numbers that can be joined.
class Groups {
 public:
  explicit Groups(std::size_t count);

  /// The least member of its set.
  [[nodiscard]] std::size_t first_of(std::size_t member) {
    while (firsts_[member] != member) member = firsts_[member] = firsts_[firsts_[member]];
    return member;
  }
  void join(std::size_t one, std::size_t other) {
    one = first_of(one);
    other = first_of(other);
    firsts_[std::max(one, other)] = std::min(one, other);
  }

 private:
  std::vector<std::size_t> firsts_;
};

/// Calls `visit(i, j)` wherever `one[i]` and `other[j]` are at most `reach` columns apart, and the
/// rows from the first down to the second are one of `rows`.
void for_each_near_pair(const Shape& one, const Shape& other, int reach, Range rows,
                        const auto& visit) {
  for (auto down = static_cast<std::int32_t>(rows.begin); down < rows.end; ++down) {
    std::size_t first = 0;
    for (std::size_t index = 0; index < one.size(); ++index) {
      while (first < other.size() && other[first] < one[index] + Cell{down, -reach}) ++first;
      const Cell last = one[index] + Cell{down, reach};
      for (std::size_t near = first; near < other.size() && other[near] <= last; ++near)
        visit(index, near);
    }
  }
}

}  // namespace tessarun::life::census
