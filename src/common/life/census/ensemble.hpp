#pragma once

#include "common/life/pieces.hpp"
#include "common/life/rule.hpp"

namespace tessarun::life::census {

/// Groups of the square, as apgsearch names them. An x has its mirrors on the diagonals.
enum class Symmetry : std::uint8_t { c1, c2, c4, d2, d2_x, d4, d4_x, d8 };

inline constexpr std::array<std::string_view, 8> symmetry_names{"C1",   "C2", "C4",   "D2",
                                                                "D2_x", "D4", "D4_x", "D8"};

[[nodiscard]] bool needs_square(Symmetry symmetry);

/// Numbered soups of one kind.
struct Ensemble {
  static constexpr double most_cells = 8192.0 * 8192;
  static constexpr std::uint64_t most_generations = 10'000'000;

  Rule rule;
  Grid grid;  ///< The plane, or bounded both ways and not twisted.
  Box box;    ///< Of a soup.
  double density = 0.5;
  Symmetry symmetry = Symmetry::c1;
  std::uint64_t seed = 1;
  std::uint64_t generation_limit = 0;
  /// Unless it is empty, this batch is the only soup.
  Bytes given{};

  /// A bounded board has its true cells, and the plane has them as Golly does.
  [[nodiscard]] RulePair rules() const {
    return grid.can_grow() ? without_b0(rule) : RulePair{rule, rule};
  }
  /// A batch.
  [[nodiscard]] Bytes soup(std::uint64_t number) const;

  void serialize(auto& archive, unsigned /*version*/) {
    archive& rule& grid& box& density& symmetry& seed& generation_limit& given;
  }
};

}  // namespace tessarun::life::census
