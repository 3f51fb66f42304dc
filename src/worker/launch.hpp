#pragma once

#include <vector>

#include "common/system/machine.hpp"
#include "worker/context.hpp"

namespace tessarun::worker {

/// Rank 0's verdict on the command line, and what the other ranks need in order to start.
struct Launch {
  static constexpr int nothing = -1;

  int workload = nothing;  ///< A row of the table of workloads.
  farm::WorkerMap worker_map;
  std::vector<Isa> isa_of_rank;
  double timeout_seconds = 0;      ///< For the heartbeat.
  std::size_t spans_per_lane = 0;  ///< 0 unless the run is traced.

  [[nodiscard]] Context context(const mpi::World& world) const {
    return {world, worker_map, isa_of_rank[world.rank()]};
  }

  void serialize(auto& archive, unsigned /*version*/) {
    archive& workload& worker_map& isa_of_rank& timeout_seconds& spans_per_lane;
  }
};

/// Collective: on rank 0, where every rank runs. Of another build, only the host is known.
std::vector<Machine> gather_machines(const mpi::World& world, const std::string& build);

/// Collective: every rank gets the launch that rank 0 passes.
Launch share_launch(const mpi::World& world, const Launch& launch = {});

/// A rank's share of the reading and checking of a large input: from a request to its answer.
using Errand = Bytes (*)(const mpi::World&, const Bytes&);

/// For rank 0, before its verdict: all ranks run the workload's errand. Returns the answers by
/// rank.
std::vector<Bytes> run_errand(const mpi::World& world, Errand errand, const Bytes& request);

/// For rank 0: whether it has found the input good, which it returns. Starts its profile.
bool share_verdict(const mpi::World& world, const Launch& launch, bool is_good);

/// The same for the other ranks, which run errands while they wait.
bool await_verdict(const mpi::World& world, const Launch& launch, Errand errand);

}  // namespace tessarun::worker
