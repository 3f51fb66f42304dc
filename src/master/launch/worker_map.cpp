#include "master/launch/worker_map.hpp"

#include <fmt/core.h>

#include <numeric>

#include "common/text/errors.hpp"

namespace tessarun::master {

farm::WorkerMap make_worker_map(const std::vector<Machine>& ranks, int threads, MasterRole role) {
  const bool dedicated = role == MasterRole::dedicated && ranks.size() > 1;
  std::vector<Machine> computing = ranks;
  if (dedicated) computing.front().cpus.clear();  // It mostly sleeps, so it claims no core.
  std::vector<int> counts =
      threads > 0 ? std::vector(ranks.size(), threads) : default_thread_counts(computing);

  farm::WorkerMap worker_map;
  if (dedicated) {
    worker_map.master_computes = false;
    counts.front() = 0;
  } else if (role != MasterRole::peer &&
             std::reduce(counts.begin(), counts.end()) > most_workers_with_computing_master(role)) {
    worker_map.master_computes = false;
    --counts.front();
  }
  for (const int count : counts) worker_map.add_rank(count);
  return worker_map;
}

void require_isa(const std::vector<Machine>& ranks, std::optional<Isa> isa) {
  for (std::size_t rank = 0; isa && rank < ranks.size(); ++rank) {
    if (ranks[rank].best_isa >= *isa) continue;
    throw InputError(fmt::format("--isa {} is beyond the CPU of rank {} on {}; use {} or auto",
                                 name_of(*isa), rank, ranks[rank].host,
                                 name_of(ranks[rank].best_isa)));
  }
}

}  // namespace tessarun::master
