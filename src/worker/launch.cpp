#include "worker/launch.hpp"

#include <map>

#include "common/store/archive.hpp"

namespace tessarun::worker {
namespace {

constexpr char errand_mark = '?';

void start_profile(const mpi::World& world, const Launch& launch) {
  Profile& profile = world.profile();
  profile = {.phases = std::move(profile.phases)};
  if (launch.spans_per_lane > 0)
    profile.trace(launch.worker_map.workers_on(world.rank()), launch.spans_per_lane);
}

}  // namespace

std::vector<Machine> gather_machines(const mpi::World& world, const std::string& build) {
  Machine own = this_machine(world.host(), build);
  if (mpi::is_simulated()) own.memory_bytes = simulation_memory_bytes();
  std::vector<Machine> machines;
  for (const Bytes& bytes : world.gather(own.host + '\n' + build + '\n' + to_bytes(own))) {
    std::istringstream lines(bytes);
    Machine& machine = machines.emplace_back();
    std::getline(std::getline(lines, machine.host), machine.build);
    if (machine.build == build) read_archive(*lines.rdbuf(), machine);
  }
  if (mpi::is_simulated()) {
    // Its nodes share one machine's memory.
    std::map<std::string, std::uint64_t> ranks_on;
    for (const Machine& machine : machines) ++ranks_on[machine.host];
    for (Machine& machine : machines)
      machine.memory_bytes = machine.memory_bytes / machines.size() * ranks_on[machine.host];
  }
  return machines;
}

Launch share_launch(const mpi::World& world, const Launch& launch) {
  Bytes bytes = to_bytes(launch);
  world.broadcast(bytes);
  auto shared = from_bytes<Launch>(std::move(bytes));
  if (shared.workload != Launch::nothing) world.find_nodes();
  return shared;
}

std::vector<Bytes> run_errand(const mpi::World& world, Errand errand, const Bytes& request) {
  Bytes message = errand_mark + request;
  world.broadcast(message);
  return world.gather(errand(world, request));
}

bool share_verdict(const mpi::World& world, const Launch& launch, bool is_good) {
  Bytes verdict(is_good ? "good" : "");
  world.broadcast(verdict);
  start_profile(world, launch);
  return is_good;
}

bool await_verdict(const mpi::World& world, const Launch& launch, Errand errand) {
  Bytes message;
  for (world.broadcast(message); message.starts_with(errand_mark); world.broadcast(message))
    std::ignore = world.gather(errand(world, message.substr(1)));
  start_profile(world, launch);
  return !message.empty();
}

}  // namespace tessarun::worker
