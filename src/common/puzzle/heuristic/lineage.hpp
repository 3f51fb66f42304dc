#pragma once

#include <cstdint>
#include <vector>

#include "common/puzzle/heuristic/oriented_puzzle.hpp"

namespace tessarun::puzzle::heuristic {

/// A board of a beam, as a move on one of the generation before.
struct Link {
  std::uint32_t parent : 22;
  std::uint32_t move : 10;
};

inline constexpr std::uint32_t widest_beam = 1U << 22;

/// The moves that led to a beam's boards. Most lines die out within a few cells and are dropped, so
/// this takes about a dozen links for each board of the last generation.
class Lineage {
 public:
  void add(std::vector<Link> generation);

  /// To a board of the last generation.
  [[nodiscard]] std::vector<Move> path_to(std::size_t board) const;

 private:
  void drop_dead_lines();

  std::vector<std::vector<Link>> generations_;
};

}  // namespace tessarun::puzzle::heuristic
