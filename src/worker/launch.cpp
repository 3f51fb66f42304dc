#include "worker/launch.hpp"

#include "common/base/archive.hpp"

namespace tessarun::worker {

std::vector<Machine> gather_machines(const mpi::World& world) {
  std::vector<Machine> machines;
  for (Bytes& bytes : world.gather(to_bytes(this_machine()))) {
    machines.push_back(from_bytes<Machine>(std::move(bytes)));
  }
  return machines;
}

Launch share_launch(const mpi::World& world, const Launch& launch) {
  Bytes bytes = to_bytes(launch);
  world.broadcast(bytes);
  return from_bytes<Launch>(std::move(bytes));
}

}  // namespace tessarun::worker
