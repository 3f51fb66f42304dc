// Divides a search into its first tasks: one for each node at a chosen depth, in depth-first order.
// The top of the trees is walked once to count, which takes no memory, and again to make the tasks
// only if they are within the limits.
//
// Invariant: each node lies either above the cut, and is counted in `nodes_above`, or in exactly
// one task, so the totals do not depend on the depth.

#include "common/puzzle/cut.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "common/puzzle/walker.hpp"
#include "common/system/contract.hpp"
#include "common/text/errors.hpp"

namespace tessarun::puzzle {
namespace {

/// Walks the top of a plan's trees.
class Cutter {
 public:
  explicit Cutter(const Plan& plan) {
    for (const Tree& tree : plan.trees) walkers_.emplace_back(plan, tree);
  }

  /// Nothing if the cut is over a limit. Takes no memory, so it may precede make().
  std::optional<std::uint64_t> count_tasks(int level) {
    walk(level, nullptr);
    return is_over_limit() ? std::nullopt : std::optional(task_count_);
  }

  /// Likewise, but however many tasks there are.
  std::optional<std::uint64_t> count_all_tasks(int level,
                                               const std::function<bool()>& should_stop) {
    should_stop_ = should_stop;
    most_tasks_ = UINT64_MAX;
    return count_tasks(level);
  }

  Cut make(int level) {
    Cut cut{level, {}, 0};
    walk(level, &cut.tasks);
    cut.nodes_above = nodes_above_;
    return cut;
  }

 private:
  [[nodiscard]] bool is_over_limit() const {
    return task_count_ > most_tasks_ || nodes_above_ > max_cut_nodes;
  }

  void walk(int level, std::vector<Task>* tasks) {
    task_count_ = nodes_above_ = 0;
    std::vector<Position> positions(level);
    for (std::size_t tree = 0; tree < walkers_.size(); ++tree) {
      const Walker& walker = walkers_[tree];
      positions[0] = walker.start();
      Task top{static_cast<std::uint8_t>(tree), {}, {}};
      walker.for_each_move(positions[0], 0,
                           [&top](Placement placement) { top.add_branch(placement); });
      while (!top.branches.empty() && !is_over_limit()) {
        const Branch branch = top.branches.back();
        top.enter_next_branch();
        const int placed = branch.depth + 1;
        if (placed < level) {
          if (++nodes_above_ % (1 << 18) == 0 && should_stop_ && should_stop_())
            nodes_above_ += max_cut_nodes;
          positions[placed] = positions[branch.depth];
          walker.place(positions[placed], branch.depth, branch.placement);
          walker.for_each_move(positions[placed], placed,
                               [&top](Placement placement) { top.add_branch(placement); });
          continue;
        }
        ++task_count_;
        if (tasks != nullptr) {
          tasks->push_back({top.tree, {top.path.begin(), top.path.end() - 1}, {branch}});
        }
      }
    }
  }

  std::vector<Walker> walkers_;
  std::uint64_t most_tasks_ = max_cut_tasks;
  std::function<bool()> should_stop_;
  std::uint64_t task_count_ = 0;
  std::uint64_t nodes_above_ = 0;
};

}  // namespace

Cut cut_at(const Plan& plan, int level) {
  TESSARUN_EXPECTS(level >= 1);
  Cutter cutter(plan);
  const int depth = std::min(level, plan.puzzle.size.cells());
  if (cutter.count_tasks(depth)) return cutter.make(depth);
  int deepest = 1;
  while (cutter.count_tasks(deepest + 1)) ++deepest;
  throw InputError(
      fmt::format("--cut-level {} is over the limit of {} tasks and {} nodes above them; "
                  "use {} or less for this puzzle, or leave the flag out",
                  level, max_cut_tasks, max_cut_nodes, deepest));
}

Cut cut_into(const Plan& plan, std::uint64_t wanted_tasks) {
  Cutter cutter(plan);
  int best_level = 1;
  std::uint64_t most_tasks = 0;
  for (int level = 1; level <= plan.puzzle.size.cells() && most_tasks < wanted_tasks; ++level) {
    const auto tasks = cutter.count_tasks(level);
    if (!tasks) break;
    if (*tasks > most_tasks) best_level = level;
    most_tasks = std::max(most_tasks, *tasks);
  }
  return cutter.make(best_level);
}

Cut part_of(const Plan& plan, Part part) {
  TESSARUN_EXPECTS(1 <= part.number && part.number <= part.count);
  // Enough for the parts to come out within a few percent of each other.
  constexpr std::uint64_t tasks_per_part = 2000;
  Cut whole = cut_into(plan, tasks_per_part * part.count);
  Cut cut{whole.level, {}, part.number == 1 ? whole.nodes_above : 0};
  for (std::size_t index = part.number - 1; index < whole.tasks.size(); index += part.count)
    cut.tasks.push_back(std::move(whole.tasks[index]));
  return cut;
}

std::vector<std::uint64_t> tasks_by_level(const Plan& plan,
                                          const std::function<bool()>& should_stop) {
  Cutter cutter(plan);
  std::vector<std::uint64_t> counts;
  std::uint64_t nodes_above = 0;
  while (std::ssize(counts) < plan.puzzle.size.cells() && nodes_above <= max_cut_nodes) {
    const auto tasks = cutter.count_all_tasks(static_cast<int>(counts.size()) + 1, should_stop);
    if (!tasks) break;
    nodes_above += counts.emplace_back(*tasks);
  }
  return counts;
}

}  // namespace tessarun::puzzle
