#pragma once

#include <optional>
#include <string>

#include "common/puzzle/puzzle.hpp"

namespace tessarun::puzzle {

/// Why the puzzle has no solution, where counting its colours shows that.
[[nodiscard]] std::optional<std::string> evident_obstacle(const Puzzle& puzzle);

}  // namespace tessarun::puzzle
