// The names that apgsearch and Catagolue give to objects; see LifeWiki's "apgcode".
#pragma once

#include <string>
#include <string_view>

#include "common/life/census/shape.hpp"

namespace tessarun::life::census {

/// The orientations that a rule treats alike.
[[nodiscard]] std::vector<Orientation> symmetries_of(const Rule& rule);

/// The same for each phase, and for each of those.
[[nodiscard]] std::string apgcode_of(const Cycle& cycle, const RulePair& rules,
                                     const std::vector<Orientation>& symmetries);

/// "block" for xs4_33, or empty.
[[nodiscard]] std::string_view common_name(std::string_view code, const Rule& rule);

// What is counted in the place of a soup's objects, if it has no ash.
inline constexpr std::string_view exploding_code = "zz_EXPLOSIVE";
inline constexpr std::string_view unsettled_code = "zz_UNSETTLED";
/// With the period after it.
inline constexpr std::string_view linear_growth_prefix = "yl";

/// Cells of a bounded board that would not last on the plane.
inline constexpr std::string_view bound_code = "zz_BOUND";

/// The eight turns and reflections.
inline constexpr std::array<Orientation, 8> orientations{{{1, 0, 0, 1},
                                                          {-1, 0, 0, -1},
                                                          {-1, 0, 0, 1},
                                                          {1, 0, 0, -1},
                                                          {0, -1, 1, 0},
                                                          {0, 1, -1, 0},
                                                          {0, 1, 1, 0},
                                                          {0, -1, -1, 0}}};

}  // namespace tessarun::life::census
