#pragma once

#include <functional>

#include "common/mpi/world.hpp"
#include "common/store/archive.hpp"

namespace tessarun::worker {

/// Collective: rank 0 makes a decision from every rank's report, and all get it.
template <class Decision, class Report>
Decision agree(const mpi::World& world, const Report& own,
               const std::function<Decision(std::vector<Report>)>& decide) {
  if (world.size() == 1) return decide({own});
  std::vector<Report> reports;
  for (Bytes& bytes : world.gather(to_bytes(own)))
    reports.push_back(from_bytes<Report>(std::move(bytes)));
  Bytes decision = world.rank() == 0 ? to_bytes(decide(std::move(reports))) : Bytes{};
  world.broadcast(decision);
  return from_bytes<Decision>(std::move(decision));
}

}  // namespace tessarun::worker
