#pragma once

#include <exception>
#include <functional>

#include "common/life/hash/quadtree.hpp"

namespace tessarun::life {

/// Thrown out of a step that was told to stop. What it has found so far stays in the store.
struct StepInterrupted : std::exception {};

struct StepSpec {
  int exponent = 0;  ///< It is 2^exponent generations.
  int parity = 0;    ///< Of the first, if that matters to the rule.
  SparseKernel kernel;
  circuit::SweepPair sweeps{};  ///< The first is for the first generation.
  bool is_alone = true;         ///< No other thread takes the same step.
};

/// One thread's attempt at a step of HashLife. Throws StepInterrupted or StoreIsFull, and leaves
/// in `under_way` the nodes whose memos a second attempt would start from. `carry_on` is asked now
/// and then.
[[nodiscard]] Quadtree stepped(Quadtree tree, NodeStore& store, const StepSpec& spec,
                               const std::function<bool()>& carry_on,
                               std::vector<NodeId>& under_way);

}  // namespace tessarun::life
