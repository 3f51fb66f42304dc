#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "common/puzzle/plan.hpp"

namespace tessarun::puzzle {

/// An unsearched subtree: the first `depth` placements of the task's path, then `placement`.
struct Branch {
  std::uint8_t depth = 0;
  Placement placement;

  void serialize(auto& archive, unsigned /*version*/) { archive& depth& placement; }
};

/// The stack of a depth-first search. It holds placements only, so any kernel can continue it.
struct Task {
  std::uint8_t tree = 0;  ///< An index into Plan::trees.
  std::vector<Placement> path;
  std::vector<Branch> branches;  ///< By ascending depth; the last is searched next.
  /// The tuned search's correction to the sampled subtree sizes. A hint, and not stored.
  int dive_offset = 0;

  /// Moves the next branch onto the path.
  void enter_next_branch() {
    path.resize(branches.back().depth);
    path.push_back(branches.back().placement);
    branches.pop_back();
  }

  /// Adds a child of the path's last node.
  void add_branch(Placement placement) {
    branches.push_back({static_cast<std::uint8_t>(path.size()), placement});
  }

  void serialize(auto& archive, unsigned /*version*/) { archive& tree& path& branches; }
};

[[nodiscard]] double estimated_nodes(const Plan& plan, const Task& task);

/// Gives away the shallowest branches, as near to half of the work as they come.
/// Nothing if only one branch is left.
[[nodiscard]] std::optional<Task> split_task(const Plan& plan, Task& task);

}  // namespace tessarun::puzzle
