#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "common/life/geometry.hpp"

namespace tessarun::life {

/// Bit n says what happens with n live neighbours. The default is Conway's.
struct Rule {
  std::uint16_t birth = 1U << 3;
  std::uint16_t survival = 1U << 2 | 1U << 3;

  [[nodiscard]] constexpr bool next_state(bool alive, int neighbours) const {
    return ((alive ? survival : birth) >> neighbours & 1) != 0;
  }
  /// B0: empty space does not stay empty.
  [[nodiscard]] constexpr bool fills_void() const { return next_state(false, 0); }

  bool operator==(const Rule&) const = default;

  void serialize(auto& archive, unsigned /*version*/) { archive& birth& survival; }
};

// Golly writes a rule and its grid as one word, "B3/S23:T100,80". Each parser takes such a word and
// reads its own half, and throws InputError, quoting that half, for what is not supported.

/// B3/S23 in either order and either case, with or without the slash; 23/3; or Life.
[[nodiscard]] Rule parse_rule(std::string_view text);

/// :T for a torus or :P for dead edges, with 0 for an infinite side. Open if there is no suffix.
[[nodiscard]] Grid parse_grid(std::string_view text);

[[nodiscard]] std::string rule_text(Rule rule);

/// Empty for the infinite plane. Golly has no frozen border, so that is written as :P.
[[nodiscard]] std::string grid_suffix(const Grid& grid);

/// As in --boundary.
[[nodiscard]] std::string_view name_of(Edge edge);

}  // namespace tessarun::life
