#include "common/puzzle/piece_file.hpp"

#include <fmt/core.h>

#include <map>

#include "common/text/text.hpp"

namespace tessarun::puzzle {
namespace {

struct Uses {
  int total = 0;
  int after_rim = 0;   ///< The next side clockwise from a rim side.
  int before_rim = 0;  ///< Along the frame, each of these meets one of those.
};

}  // namespace

std::optional<std::string> evident_obstacle(const Puzzle& puzzle) {
  std::map<int, Uses> uses_of;
  for (const Sides& sides : puzzle.pieces) {
    for (int side = 0; side < 4; ++side) {
      if (sides[side] == rim) continue;
      Uses& uses = uses_of[sides[side]];
      ++uses.total;
      if (sides[(side + 3) & 3] == rim) ++uses.after_rim;
      if (sides[(side + 1) & 3] == rim) ++uses.before_rim;
    }
  }

  std::string odd;
  for (const auto& [colour, uses] : uses_of) {
    if (uses.total % 2 == 0) continue;
    odd += fmt::format("{}colour {} occurs {}", odd.empty() ? "" : ", ", colour,
                       counted(uses.total, "time"));
  }
  if (!odd.empty()) return odd + ", but sides meet in pairs; look for a mistyped piece";

  for (const auto& [colour, uses] : uses_of) {
    if (uses.after_rim == uses.before_rim) continue;
    return fmt::format(
        "the frame cannot close: colour {} follows a rim side {} and precedes one {}; "
        "look for a border piece whose colours are in the wrong order",
        colour, counted(uses.after_rim, "time"), counted(uses.before_rim, "time"));
  }
  return std::nullopt;
}

}  // namespace tessarun::puzzle
