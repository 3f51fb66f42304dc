#pragma once

#include <memory>

#include "common/math/random.hpp"
#include "common/puzzle/heuristic/mismatch_search.hpp"
#include "common/puzzle/heuristic/oriented_puzzle.hpp"

namespace tessarun::puzzle::heuristic {

/// Up to `depth` pieces without a mismatch, which leave the easiest pieces for later. It is shorter
/// if the beam dies out.
[[nodiscard]] Path find_prefix(const OrientedPuzzle& oriented, int depth, KeyedRandom& random);

/// The search for a board with few mismatches, as a farm::Kernel. A task is an endless series of
/// attempts, each a beam search and then a depth-first one. Its unit of work is a node.
class HeuristicSearch {
 public:
  struct Problem {
    Puzzle puzzle;
    Hints hints;
    std::uint64_t seed = 1;

    void serialize(auto& archive, unsigned /*version*/) { archive& puzzle& hints& seed; }
  };

  struct Task {
    std::uint64_t stream = 0;
    std::uint64_t attempts = 0;
    int best_score = -1;
    /// The attempt in hand, which is not worth sending anywhere.
    const OrientedPuzzle* oriented = nullptr;
    std::shared_ptr<MismatchSearch> mismatch_search{};
    std::uint64_t nodes_left = 0;

    void serialize(auto& archive, unsigned /*version*/) { archive& stream& attempts& best_score; }
  };

  struct Result {
    int score = -1;  ///< The best board's matched edges.
    Board best;
    std::uint64_t nodes = 0;
    std::uint64_t attempts = 0;

    void serialize(auto& archive, unsigned /*version*/) { archive& score& best& nodes& attempts; }
  };

  explicit HeuristicSearch(Problem problem);

  /// A task ends only with a perfect board.
  bool advance(Task& task, Result& result, std::uint64_t budget) const;
  static void merge(Result& result, Result other);

 private:
  void begin_attempt(Task& task) const;

  Problem problem_;
  int edges_;
  std::vector<OrientedPuzzle> orientations_;
};

}  // namespace tessarun::puzzle::heuristic
