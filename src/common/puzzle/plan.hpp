#pragma once

#include <cstdint>
#include <vector>

#include "common/puzzle/hints.hpp"

namespace tessarun::puzzle {

/// One search tree: every way to fill a board whose top left cell holds the anchor, or that has
/// the hints.
struct Tree {
  /// The puzzle's size, or its transpose if the board is turned by a quarter.
  Size size;
  /// The cells in the order of filling. Each comes after its north and west neighbours.
  std::vector<std::uint8_t> order;
  /// By the number of pieces placed: the estimated nodes at and below a typical node.
  std::vector<double> subtree_nodes;
  int turns = 0;  ///< Of a board with hints, clockwise.

  [[nodiscard]] double estimated_nodes() const { return subtree_nodes[0] - 1; }

  void serialize(auto& archive, unsigned /*version*/) {
    archive& size& order& subtree_nodes& turns;
  }
};

enum class Method : std::uint8_t { tuned, reference };

/// How a puzzle is searched. Tasks are places in these trees, so a checkpoint keeps the plan.
///
/// Holding one corner piece, the anchor, at the top left removes the board's symmetry. A square
/// needs one tree. A rectangle needs a second one, on the turned board, for the solutions that have
/// the anchor in one of the other two corners. Hints remove the symmetry themselves, so they need
/// one tree and no anchor.
struct Plan {
  static constexpr int no_anchor = -1;

  Puzzle puzzle;
  Method method = Method::tuned;
  int anchor = 0;
  std::vector<Tree> trees;
  Hints hints{};

  [[nodiscard]] Hints hints_in(const Tree& tree) const {
    return turned_hints(hints, puzzle.size, tree.turns);
  }

  [[nodiscard]] double estimated_nodes() const {
    double nodes = 0;
    for (const Tree& tree : trees) nodes += tree.estimated_nodes();
    return nodes;
  }

  void serialize(auto& archive, unsigned /*version*/) {
    archive& puzzle& method& anchor& trees& hints;
  }
};

}  // namespace tessarun::puzzle
