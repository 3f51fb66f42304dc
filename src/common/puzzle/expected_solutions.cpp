// The ways to lay the pieces with the rim outside, times the chance that every join matches if the
// sides were paired at random. Along the frame, each join pairs a clockwise side with an
// anticlockwise one. Elsewhere any two sides may meet.

#include "common/puzzle/expected_solutions.hpp"

#include <cmath>
#include <numbers>

namespace tessarun::puzzle {
namespace {

using ByColour = std::array<int, 256>;

double log_factorial(int count) {
  double sum = 0;
  for (int factor = 2; factor <= count; ++factor) sum += std::log(factor);
  return sum;
}

/// Of the ways to pair an even number of things.
double log_pairings(int count) {
  return log_factorial(count) - log_factorial(count / 2) - count * std::numbers::ln2 / 2;
}

double log_layouts(const Puzzle& puzzle, const Hints& hints) {
  std::array<int, 3> free_by_rims{};
  for (const Sides& piece : puzzle.pieces) ++free_by_rims.at(std::ranges::count(piece, rim));
  for (const Hint& hint : hints)
    --free_by_rims.at(std::ranges::count(puzzle.pieces[hint.placement.piece], rim));
  const auto [inner, edges, corners] = free_by_rims;
  const int board_turns = puzzle.size.width == puzzle.size.height ? 4 : 2;
  return log_factorial(corners) + log_factorial(edges) + log_factorial(inner) +
         inner * std::log(4) - (hints.empty() ? std::log(board_turns) : 0);
}

}  // namespace

std::optional<double> expected_solutions(const Puzzle& puzzle, const Hints& hints) {
  if (puzzle.size.is_strip()) return std::nullopt;
  ByColour clockwise{};
  ByColour anticlockwise{};
  ByColour inner{};
  for (const Sides& piece : puzzle.pieces) {
    for (int side = 0; side < 4; ++side) {
      if (piece[side] == rim) continue;
      ByColour& along_frame = piece[(side + 3) % 4] == rim ? clockwise : anticlockwise;
      ++(is_frame_side(piece, side) ? along_frame : inner)[piece[side]];
    }
  }
  double log_count = log_layouts(puzzle, hints);
  int frame_joins = 0;
  int inner_sides = 0;
  for (std::size_t colour = 0; colour < inner.size(); ++colour) {
    if (clockwise[colour] != anticlockwise[colour] || inner[colour] % 2 != 0) return 0;
    log_count += log_factorial(clockwise[colour]) + log_pairings(inner[colour]);
    frame_joins += clockwise[colour];
    inner_sides += inner[colour];
  }
  return std::min(std::exp(log_count - log_factorial(frame_joins) - log_pairings(inner_sides)),
                  1e300);
}

}  // namespace tessarun::puzzle
