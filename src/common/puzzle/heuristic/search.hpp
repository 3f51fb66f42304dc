#pragma once

#include <boost/serialization/map.hpp>
#include <memory>

#include "common/puzzle/heuristic/beam_search.hpp"

namespace tessarun::puzzle::heuristic {

/// The search for a board with few mismatches, as a farm::Kernel. A task is one attempt: a beam
/// search from a corner, and with noise, that its number picks. Its unit of work is a node.
class HeuristicSearch {
 public:
  struct Problem {
    Puzzle puzzle;
    Hints hints;
    std::uint64_t seed = 1;

    void serialize(auto& archive, unsigned /*version*/) { archive& puzzle& hints& seed; }
  };

  struct Task {
    std::uint64_t number = 0;
    std::uint32_t width = 1;
    int best_score = -1;  ///< Of all ranks, when the task was made.
    /// The attempt in hand, which is not worth sending anywhere.
    std::shared_ptr<BeamSearch> beam{};
    double seconds = 0;

    void serialize(auto& archive, unsigned /*version*/) { archive& number& width& best_score; }
  };

  struct Result {
    int score = -1;  ///< The best board's matched edges.
    Board best;
    std::uint64_t nodes = 0;
    std::uint64_t attempts = 0;  ///< That have ended.
    /// By score, the attempts that ended with it.
    std::map<int, std::uint64_t> yield{};
    double core_seconds = 0;  ///< That were spent on attempts, ended or not.
    /// The width and the seconds of the widest attempt that has ended.
    std::pair<std::uint32_t, double> widest{};

    void serialize(auto& archive, unsigned /*version*/) {
      archive& score& best& nodes& attempts& yield& core_seconds& widest;
    }
  };

  explicit HeuristicSearch(Problem problem);

  bool advance(Task& task, Result& result, std::uint64_t budget) const;
  static void merge(Result& result, Result other);

 private:
  [[nodiscard]] int allowance(int best_score) const;

  Problem problem_;
  int edges_;
  std::vector<OrientedPuzzle> orientations_;
};

}  // namespace tessarun::puzzle::heuristic
