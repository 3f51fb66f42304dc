#pragma once

#include <map>

#include "common/math/random.hpp"
#include "common/puzzle/heuristic/oriented_puzzle.hpp"

namespace tessarun::puzzle::heuristic {

/// Depth-first search from a prefix, with an allowance of mismatches that grows towards the end.
class MismatchSearch {
 public:
  /// `oriented` must outlive it.
  MismatchSearch(const OrientedPuzzle& oriented, Path prefix, int most_mismatches,
                 KeyedRandom& random);

  /// Searches up to `budget` nodes, and returns how many. Each full board lowers the allowance to
  /// less than its own mismatches.
  std::uint64_t advance(std::uint64_t budget);

  [[nodiscard]] bool is_over() const { return depth_ < first_depth_; }
  /// The last full board, or else the longest path.
  [[nodiscard]] const Path& best() const { return best_; }
  void allow(int most_mismatches);

 private:
  struct Option {
    Move move;
    std::uint8_t mismatches = 0;
  };

  /// A list for each north and west colour, by rising mismatches, and ended by an option with 255.
  struct Table {
    std::vector<std::uint32_t> starts;
    std::vector<Option> options;
  };

  struct Level {
    const Table* table = nullptr;
    const Option* next = nullptr;
    int mismatches = 0;  ///< Before this cell.
    int allowance = 0;   ///< Up to and with this cell.
  };

  [[nodiscard]] Table table_for(int cell, KeyedRandom& random) const;
  void enter(int cell);

  const OrientedPuzzle& oriented_;
  int first_depth_;
  int depth_;
  std::map<int, Table> tables_;
  std::vector<Level> levels_;
  Path path_;  ///< After a row of rim, so that every cell has one above.
  std::array<bool, max_cells> is_used_{};
  Path best_;
};

}  // namespace tessarun::puzzle::heuristic
