#pragma once

#include <vector>

#include "common/math/random.hpp"
#include "common/puzzle/plan.hpp"

namespace tessarun::puzzle {

struct Sample {
  /// An unbiased estimate of Tree::subtree_nodes. It is exact if no depth outgrows the population.
  std::vector<double> subtree_nodes;
  /// Equally likely nodes of the depth that was asked for, and the estimated number of all there.
  std::vector<std::vector<Placement>> paths;
  double nodes_at_depth = 0;
};

/// Follows at most `population` nodes from each depth to the next. The tree need not be in the
/// plan.
[[nodiscard]] Sample sample_tree_of(const Plan& plan, const Tree& tree, int population,
                                    KeyedRandom random, int path_depth = 0);

}  // namespace tessarun::puzzle
