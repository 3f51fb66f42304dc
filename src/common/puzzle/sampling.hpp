#pragma once

#include <vector>

#include "common/base/random.hpp"
#include "common/puzzle/inventory.hpp"
#include "common/puzzle/plan.hpp"

namespace tessarun::puzzle {

/// Estimates Tree::subtree_nodes without bias, by following at most `population` nodes from each
/// depth to the next. The result is exact if no depth has more nodes than that.
[[nodiscard]] std::vector<double> sample_subtree_nodes(const Puzzle& puzzle, int anchor,
                                                       const Inventory& inventory, const Tree& tree,
                                                       int population, KeyedRandom random);

}  // namespace tessarun::puzzle
