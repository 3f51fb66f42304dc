#include "common/puzzle/pairings.hpp"

#include <cmath>
#include <map>
#include <numbers>

namespace tessarun::puzzle {
namespace {

// An edge that no side is left for will be a mismatch. By yield on Eternity II, 2 to 4 do alike.
constexpr float cost_of_shortage = 3;

}  // namespace

NumberedPieces::NumberedPieces(const Puzzle& puzzle) : sides(puzzle.pieces) {
  std::map<std::pair<Colour, bool>, Colour> numbers;
  for (std::size_t piece = 0; piece < sides.size(); ++piece) {
    for (int side = 0; side < 4; ++side) {
      Colour& colour = sides[piece][side];
      if (colour != rim) {
        const auto [entry, is_new] =
            numbers.try_emplace({colour, is_frame_side(puzzle.pieces[piece], side)}, stocks.size());
        if (is_new) stocks.emplace_back();
        colour = entry->second;
      }
      ++stocks[colour].sides;
      ++stocks[colour].spare;
    }
  }
}

const Pairings& Pairings::table() {
  static const Pairings pairings;
  return pairings;
}

Pairings::Pairings() {
  for (int count = 1; count < most; ++count) logs_[count] = std::log(static_cast<float>(count));
  // log(m! 2^m) for m = spare / 2, which is Gamma(3/2) sqrt(2) at a half.
  std::array<double, 2> costs{0, std::log(std::numbers::pi / 2) / 2};
  for (int spare = 0; spare <= most; ++spare) {
    if (spare >= 2) costs[spare % 2] += std::log(spare);
    costs_[most - spare] = cost_of_shortage * static_cast<float>(spare);
    costs_[most + spare] = static_cast<float>(costs[spare % 2]);
  }
}

}  // namespace tessarun::puzzle
