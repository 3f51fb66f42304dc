#pragma once

// Coordinates are Golly's: y grows downwards, and a bounded axis of n cells starts at -(n / 2).

#include <algorithm>
#include <cassert>
#include <cstdint>

namespace tessarun::life {

using Coord = std::int64_t;

/// A number of cells. The plane has fewer than 2^125 within reach.
__extension__ using Count = unsigned __int128;

/// No cell of a file lies further out. A run has fewer generations than that, so no cell gets twice
/// as far, and sums of coordinates do not overflow.
inline constexpr Coord farthest_coord = Coord{1} << 60;
/// The longest bounded axis, as in Golly.
inline constexpr Coord longest_side = 2'000'000'000;

[[nodiscard]] constexpr Coord divide_up(Coord amount, Coord unit) {
  return (amount + unit - 1) / unit;
}

/// Towards minus infinity.
[[nodiscard]] constexpr Coord divide_down(Coord amount, Coord unit) {
  return amount / unit - (amount % unit < 0 ? 1 : 0);
}

/// [begin, end)
struct Range {
  Coord begin = 0;
  Coord end = 0;

  [[nodiscard]] static constexpr Range centred(Coord size) {
    return {-(size / 2), size - size / 2};
  }

  [[nodiscard]] constexpr Coord size() const { return std::max<Coord>(0, end - begin); }
  [[nodiscard]] constexpr bool empty() const { return end <= begin; }
  [[nodiscard]] constexpr Range shifted(Coord by) const { return {begin + by, end + by}; }
  [[nodiscard]] constexpr Range grown(Coord by) const { return {begin - by, end + by}; }
  [[nodiscard]] constexpr bool contains(Coord at) const { return begin <= at && at < end; }
  [[nodiscard]] constexpr bool contains(Range other) const {
    return other.empty() || (begin <= other.begin && other.end <= end);
  }
  [[nodiscard]] constexpr Range within(Range other) const {
    return {std::max(begin, other.begin), std::min(end, other.end)};
  }
  /// Widens it to hold `other` too.
  constexpr void include(Range other) {
    if (other.empty()) return;
    *this = empty() ? other : Range{std::min(begin, other.begin), std::max(end, other.end)};
  }

  /// Part `index` of `count`, which cover it once and differ in size by at most one. If there are
  /// more parts than elements, the last ones are empty.
  [[nodiscard]] constexpr Range part(Coord index, Coord count) const {
    assert(0 <= index && index < count);
    const auto start = [&](Coord at) {
      return begin + size() / count * at + std::min(at, size() % count);
    };
    return {start(index), start(index + 1)};
  }

  bool operator==(const Range&) const = default;

  void serialize(auto& archive, unsigned /*version*/) { archive& begin& end; }
};

struct Box {
  Range x;
  Range y;

  [[nodiscard]] constexpr bool empty() const { return x.empty() || y.empty(); }
  [[nodiscard]] constexpr double area() const {
    return static_cast<double>(x.size()) * static_cast<double>(y.size());
  }
  [[nodiscard]] constexpr Box shifted(Coord dx, Coord dy) const {
    return {x.shifted(dx), y.shifted(dy)};
  }
  [[nodiscard]] constexpr Box grown(Coord by) const { return {x.grown(by), y.grown(by)}; }
  [[nodiscard]] constexpr bool contains(const Box& other) const {
    return other.empty() || (x.contains(other.x) && y.contains(other.y));
  }
  [[nodiscard]] constexpr Box within(const Box& other) const {
    return {x.within(other.x), y.within(other.y)};
  }
  constexpr void include(const Box& other) {
    if (other.empty()) return;
    if (empty()) *this = other;
    x.include(other.x);
    y.include(other.y);
  }

  bool operator==(const Box&) const = default;

  void serialize(auto& archive, unsigned /*version*/) { archive& x& y; }
};

enum class Edge : std::uint8_t {
  open,    ///< There is none: the axis is infinite.
  wrap,    ///< The two ends are joined.
  dead,    ///< The cells beyond are always dead.
  frozen,  ///< The outermost cells keep their first state.
};

struct Axis {
  Edge edge = Edge::open;
  Coord size = 0;  ///< 0 if, and only if, it is open.

  [[nodiscard]] constexpr bool is_open() const { return edge == Edge::open; }
  [[nodiscard]] constexpr Range cells() const {
    return is_open() ? Range{-2 * farthest_coord, 2 * farthest_coord} : Range::centred(size);
  }
  /// Where the rule applies. That includes the images of the cells beyond a wrapping edge.
  [[nodiscard]] constexpr Range changeable() const {
    return edge == Edge::wrap ? Axis{}.cells() : cells().grown(edge == Edge::frozen ? -1 : 0);
  }
  /// The whole axis, or `range` if that is infinite.
  [[nodiscard]] constexpr Range whole_or(Range range) const { return is_open() ? range : cells(); }

  bool operator==(const Axis&) const = default;

  void serialize(auto& archive, unsigned /*version*/) { archive& edge& size; }
};

/// How the edges of a grid that wraps both ways are joined.
enum class Join : std::uint8_t {
  straight,
  reversed_x,  ///< A Klein bottle, whose top and bottom meet in reverse.
  reversed_y,
  cross,   ///< Both pairs meet in reverse.
  sphere,  ///< The top meets the left, and the bottom the right.
};

struct Grid {
  Axis x;
  Axis y;
  Join join = Join::straight;
  Coord shift_x = 0;  ///< Of the top against the bottom.
  Coord shift_y = 0;

  /// A size of 0 leaves that axis open.
  [[nodiscard]] static constexpr Grid with(Edge edge, Coord width, Coord height) {
    const auto axis = [=](Coord size) {
      return edge == Edge::open || size == 0 ? Axis{} : Axis{edge, size};
    };
    return {axis(width), axis(height)};
  }

  /// That of the bounded axes, if there is one.
  [[nodiscard]] constexpr Edge edge() const { return x.is_open() ? y.edge : x.edge; }
  [[nodiscard]] constexpr bool can_grow() const { return x.is_open() || y.is_open(); }
  [[nodiscard]] constexpr bool is_twisted() const {
    return join != Join::straight || shift_x != 0 || shift_y != 0;
  }
  [[nodiscard]] constexpr Box cells() const { return {x.cells(), y.cells()}; }
  [[nodiscard]] constexpr Box changeable() const { return {x.changeable(), y.changeable()}; }
  /// Pieces of rows start a whole number of bytes from here, and checksums count words from here.
  [[nodiscard]] constexpr Coord left() const { return x.is_open() ? 0 : x.cells().begin; }
  [[nodiscard]] constexpr Box whole_or(const Box& box) const {
    return {x.whole_or(box.x), y.whole_or(box.y)};
  }

  bool operator==(const Grid&) const = default;

  void serialize(auto& archive, unsigned /*version*/) { archive& x& y& join& shift_x& shift_y; }
};

inline constexpr Box whole_plane = Grid{}.cells();

}  // namespace tessarun::life
