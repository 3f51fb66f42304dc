#pragma once

#include <memory>
#include <optional>
#include <stdexcept>
#include <thread>

#include "common/mpi/world.hpp"

namespace tessarun::mpi {

class RankLost : public std::runtime_error {
 public:
  RankLost() : std::runtime_error("a rank has fallen silent") {}
};

/// While it lives, rank 0 listens for the others' heartbeats, and the last rank for that of rank 0.
/// A listener's calls of this folder throw RankLost once a rank has been silent for the timeout.
/// There is one at a time. Construction and destruction are collective.
class Heartbeat {
 public:
  /// A timeout of 0 watches nothing. Nor are simulated ranks watched, which share one process.
  Heartbeat(const World& world, double timeout_seconds);
  Heartbeat(const Heartbeat&) = delete;
  Heartbeat& operator=(const Heartbeat&) = delete;
  ~Heartbeat();

  /// Collective, and the last call. Listeners wait for the others to leave, since MPI_Finalize
  /// would wait for a silent one for ever.
  void dismiss();

  class Line;

 private:
  std::unique_ptr<Line> line_;
  std::jthread watchdog_;
};

/// The rank for which RankLost has been thrown, if any.
[[nodiscard]] std::optional<int> lost_rank();

}  // namespace tessarun::mpi
