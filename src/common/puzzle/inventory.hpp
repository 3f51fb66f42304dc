#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "common/puzzle/plan.hpp"

namespace tessarun::puzzle {

/// Pieces that a search does not tell apart.
struct Kind {
  /// Ascending. Placements name the first, whichever copy is meant.
  std::vector<std::uint8_t> pieces;
  /// The turns 0 to distinct_turns - 1 of the first piece are tried; the others look the same.
  int distinct_turns = 4;
};

/// The pieces sorted into kinds. The tuned method merges identical pieces and the turns of
/// symmetric ones, and so finds pictures, each of which stands for many solutions. The reference
/// method merges nothing. The anchor and each hinted piece are kinds of their own.
class Inventory {
 public:
  explicit Inventory(const Plan& plan);

  [[nodiscard]] const std::vector<Kind>& kinds() const { return kinds_; }
  [[nodiscard]] int kind_of(int piece) const { return kind_of_piece_[piece]; }

  /// Their product is the number of ways to turn the symmetric pieces without changing a picture.
  [[nodiscard]] const std::vector<int>& symmetry_factors() const { return symmetry_factors_; }

 private:
  std::vector<Kind> kinds_;
  std::vector<int> kind_of_piece_;
  std::vector<int> symmetry_factors_;
};

/// The solutions that `pictures` stand for, in decimal digits, exact at any length.
[[nodiscard]] std::string solution_count(const Plan& plan, std::uint64_t pictures);

}  // namespace tessarun::puzzle
