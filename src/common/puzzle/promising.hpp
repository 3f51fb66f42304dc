#pragma once

#include "common/puzzle/task.hpp"

namespace tessarun::puzzle {

/// Subtrees in the order of their promise, for a search that stops at the first solution. They
/// cover the plan's trees, and a small share of them twice.
[[nodiscard]] std::vector<Task> promising_tasks(const Plan& plan);

}  // namespace tessarun::puzzle
