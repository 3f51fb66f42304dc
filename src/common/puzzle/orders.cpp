#include "common/puzzle/planner.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <utility>

namespace tessarun::puzzle {
namespace {

// An order that changes direction keeps more colours in each state, which slows every node.
constexpr long double turning_penalty = 1.15;
constexpr long double worst_cost_kept = 1.3;
constexpr std::size_t most_orders = 4;

/// The chance that two sides drawn at random show the same colour, along the frame or inside.
long double match_chance(const Puzzle& puzzle, bool along_frame) {
  std::map<Colour, int> counts;
  long double total = 0;
  for (const Sides& sides : puzzle.pieces) {
    for (int side = 0; side < 4; ++side) {
      if (sides[side] == rim || is_frame_side(sides, side) != along_frame) continue;
      ++counts[sides[side]];
      ++total;
    }
  }
  long double chance = 0;
  for (const auto& [colour, count] : counts) chance += (count / total) * (count / total);
  return chance;
}

/// Long doubles, because a 16x16 board of few colours has more than 10^308 nodes.
long double modelled_nodes(Size size, const Order& order, long double frame_match,
                           long double inner_match) {
  std::array<int, 5> pieces_by_rim_sides{};
  for (const int cell : order) ++pieces_by_rim_sides[std::popcount(size.rim_at(cell))];

  long double level_nodes = 1;
  long double total = 0;
  for (const int cell : order) {
    const RimPattern pattern = size.rim_at(cell);
    const auto on_rim = [pattern](Side side) { return (pattern >> side & 1U) != 0; };
    const int choices = pieces_by_rim_sides[std::popcount(pattern)]--;
    if (cell != 0) level_nodes *= pattern == 0 ? 4 * choices : choices;
    if (!on_rim(north)) level_nodes *= on_rim(west) || on_rim(east) ? frame_match : inner_match;
    if (!on_rim(west)) level_nodes *= on_rim(north) || on_rim(south) ? frame_match : inner_match;
    total += level_nodes;
  }
  return total;
}

/// The first `columns` columns one by one, then the rest of the board row by row.
Order columns_then_rows(Size size, int columns) {
  Order order = rows_then_columns(size.transposed(), columns);
  for (std::uint8_t& cell : order) {
    cell = static_cast<std::uint8_t>(cell % size.height * size.width + cell / size.height);
  }
  return order;
}

}  // namespace

Order rows_then_columns(Size size, int rows) {
  Order order;
  for (int cell = 0; cell < rows * size.width; ++cell) {
    order.push_back(static_cast<std::uint8_t>(cell));
  }
  for (int column = 0; column < size.width; ++column) {
    for (int row = rows; row < size.height; ++row) {
      order.push_back(static_cast<std::uint8_t>(row * size.width + column));
    }
  }
  return order;
}

Order short_side_scan(Size size) {
  return size.width <= size.height ? columns_then_rows(size, 0) : rows_then_columns(size, 0);
}

std::vector<Order> promising_orders(const Puzzle& puzzle, Size size) {
  const long double frame_match = match_chance(puzzle, true);
  const long double inner_match = match_chance(puzzle, false);
  std::vector<std::pair<long double, Order>> rated;
  const auto rate = [&](Order order, int lines_before_turning) {
    if (std::ranges::any_of(rated, [&](const auto& known) { return known.second == order; }))
      return;
    const long double nodes = modelled_nodes(size, order, frame_match, inner_match);
    rated.emplace_back(lines_before_turning == 0 ? nodes : nodes * turning_penalty,
                       std::move(order));
  };
  for (int lines = 0; lines < std::max(size.width, size.height); ++lines) {
    if (lines < size.height) rate(rows_then_columns(size, lines), lines);
    if (lines < size.width) rate(columns_then_rows(size, lines), lines);
  }
  std::ranges::sort(rated);

  // A late turn is the plain scan in all but its penalty, so the turns must earn their place.
  const long double plain_nodes =
      modelled_nodes(size, short_side_scan(size), frame_match, inner_match);
  const long double cost_limit =
      std::min(rated.front().first * worst_cost_kept, plain_nodes * 1.1L);
  std::vector<Order> orders;
  for (auto& [cost, order] : rated) {
    if (orders.empty() || (cost <= cost_limit && orders.size() < most_orders)) {
      orders.push_back(std::move(order));
    }
  }
  return orders;
}

}  // namespace tessarun::puzzle
