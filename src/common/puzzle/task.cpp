#include "common/puzzle/task.hpp"

namespace tessarun::puzzle {
namespace {

double nodes_of(const Plan& plan, const Task& task, const Branch& branch) {
  return plan.trees[task.tree].subtree_nodes[branch.depth + 1];
}

}  // namespace

double estimated_nodes(const Plan& plan, const Task& task) {
  double nodes = 0;
  for (const Branch& branch : task.branches) nodes += nodes_of(plan, task, branch);
  return nodes;
}

std::optional<Task> split_task(const Plan& plan, Task& task) {
  if (task.branches.size() < 2) return std::nullopt;
  double lacking = estimated_nodes(plan, task) / 2;
  auto kept = task.branches.begin();
  do {
    lacking -= nodes_of(plan, task, *kept++);
  } while (kept + 1 != task.branches.end() && nodes_of(plan, task, *kept) / 2 < lacking);

  Task gift{task.tree, task.path, {task.branches.begin(), kept}};
  gift.path.resize(gift.branches.back().depth);
  task.branches.erase(task.branches.begin(), kept);
  return gift;
}

}  // namespace tessarun::puzzle
