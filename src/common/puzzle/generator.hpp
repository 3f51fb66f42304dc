#pragma once

#include <cstdint>

#include "common/puzzle/boards/board.hpp"

namespace tessarun::puzzle {

enum class Strategy : std::uint8_t { priority, balanced_random, balanced_pivot };

struct GeneratorOptions {
  Size size;
  int colours = 0;  ///< Besides the rim.
  /// The first so many of them lie between the pieces of the frame, and nowhere else. 0 shares all.
  int frame_colours = 0;
  Strategy strategy = Strategy::balanced_random;
  std::uint64_t seed = 1;
};

struct Generated {
  Puzzle puzzle;  ///< Shuffled and turned. No two pieces are alike in any turn.
  Board solution;
};

/// Throws InputError, saying how many colours are needed, if there are too few.
[[nodiscard]] Generated generate(const GeneratorOptions& options);

}  // namespace tessarun::puzzle
