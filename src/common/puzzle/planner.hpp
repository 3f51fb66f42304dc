#pragma once

#include <cstdint>
#include <vector>

#include "common/farm/keyed.hpp"
#include "common/puzzle/plan.hpp"
#include "common/puzzle/puzzle.hpp"

namespace tessarun::puzzle {

using Order = std::vector<std::uint8_t>;

/// The first `rows` rows one by one, then the rest of the board column by column.
[[nodiscard]] Order rows_then_columns(Size size, int rows);

/// Line by line, with the lines along the shorter side.
[[nodiscard]] Order short_side_scan(Size size);

/// The few orders worth sampling on a board of `size`, judged by a model in which colours match
/// independently. The model is free of noise but blind to particular pieces. Best first.
[[nodiscard]] std::vector<Order> promising_orders(const Puzzle& puzzle, Size size);

/// A farm kernel that samples the trees from which a plan is chosen.
///
/// For the tuned method, it picks the anchor and the orders whose sampled trees are the smallest,
/// spending about a hundredth of the search's own work. The reference method takes the first corner
/// piece and scans along the shorter side. The plan depends on nothing but the problem.
class Planner {
 public:
  struct Problem {
    Puzzle puzzle;
    Method method = Method::tuned;
    std::uint64_t seed = 1;
    Hints hints;

    void serialize(auto& archive, unsigned /*version*/) { archive& puzzle& method& seed& hints; }
  };

  struct Task {
    std::size_t candidate = 0;
    int population = 0;

    void serialize(auto& archive, unsigned /*version*/) { archive& candidate& population; }
  };

  /// Tree::subtree_nodes, by candidate.
  using Result = farm::Keyed<std::vector<double>>;

  static constexpr bool is_wired = true;

  explicit Planner(Problem problem) : problem_(std::move(problem)) {}

  [[nodiscard]] std::vector<Task> tasks() const;
  bool advance(const Task& task, Result& result, std::uint64_t budget) const;
  static void merge(Result& result, Result other) { farm::join(result, std::move(other)); }

  /// Does the `remaining` tasks itself.
  [[nodiscard]] Plan best_plan(Result sampled, const std::vector<Task>& remaining) const;

 private:
  struct Candidate {
    int anchor = 0;
    std::size_t slot = 0;  ///< Which of the plan's trees it may become.
    Tree tree;
  };

  [[nodiscard]] static std::vector<Candidate> candidates_for(const Problem& problem);
  [[nodiscard]] Plan empty_plan(int anchor) const;

  Problem problem_;
  std::vector<Candidate> candidates_ = candidates_for(problem_);  ///< By anchor, then by slot.
};

/// The planner's answer, on one thread.
[[nodiscard]] Plan make_plan(const Puzzle& puzzle, Method method, std::uint64_t seed,
                             const Hints& hints = {});

}  // namespace tessarun::puzzle
