#include "master/farm/figures.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/text/text.hpp"

namespace tessarun::master {

void add_farm_figures(Outcome& outcome, const FarmStats& stats, const farm::WorkerMap& worker_map) {
  outcome.ranks.resize(worker_map.ranks());
  std::uint64_t tasks = 0;
  double longest_seconds = 0;
  double mean_seconds = 0;
  for (farm::WorkerId id = 0; id < worker_map.workers(); ++id) {
    const WorkerStats& worker = stats.workers[id];
    const int rank = worker_map.rank_of(id);
    outcome.ranks[rank].busy_seconds += worker.busy_seconds / worker_map.workers_on(rank);
    outcome.ranks[rank].tasks += worker.tasks;
    tasks += worker.tasks;
    longest_seconds = std::max(longest_seconds, worker.busy_seconds);
    mean_seconds += worker.busy_seconds / worker_map.workers();
  }
  const double imbalance = mean_seconds > 0 ? std::max(0.0, longest_seconds / mean_seconds - 1) : 0;

  outcome.work.insert(outcome.work.end(), {{"tasks", tasks},
                                           {"splits", stats.splits},
                                           {"steals", stats.steals},
                                           {"imbalance", imbalance}});
  outcome.summary.emplace_back("tasks",
                               fmt::format("{}, with {}", tasks, counted(stats.splits, "split")));
  outcome.summary.emplace_back("imbalance", fmt::format("{:.1f}%", 100 * imbalance));
}

}  // namespace tessarun::master
