// Golly writes a rule and its grid as one word, "B3/S23:T100,80". Each parser takes such a word and
// reads its own half, and throws InputError, quoting that half, for what is not supported.
#pragma once

#include <string>
#include <string_view>

#include "common/life/geometry.hpp"
#include "common/life/rule.hpp"

namespace tessarun::life {

/// Any spelling in docs/life.md.
[[nodiscard]] Rule parse_rule(std::string_view text);

/// The plainest spelling that Golly reads.
[[nodiscard]] std::string rule_text(const Rule& rule);

/// Whether it is like LifeHistory: a rule of two states, with more of them to mark cells.
[[nodiscard]] bool has_marked_states(std::string_view text);

/// Under such a rule the odd states are alive, and this one is a wall that kills its neighbours.
inline constexpr int wall_state = 6;

/// Open if there is no suffix.
[[nodiscard]] Grid parse_grid(std::string_view text);

/// Empty for the infinite plane. Golly has no frozen border, so that is written as :P.
[[nodiscard]] std::string grid_suffix(const Grid& grid);

/// As in --boundary.
[[nodiscard]] std::string_view name_of(Edge edge);

}  // namespace tessarun::life
