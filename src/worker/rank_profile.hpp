#pragma once

#include <vector>

#include "common/mpi/world.hpp"
#include "common/store/raw_vector.hpp"

namespace tessarun::worker {

/// A rank's profile, as rank 0 gets it.
struct RankProfile {
  struct Track {
    enum class Kind : std::uint8_t { tasks, splits, messages, waits };

    Kind kind = Kind::tasks;
    int thread = 0;
    std::vector<Span> spans;  ///< By rank 0's clock.

    void serialize(auto& archive, unsigned /*version*/) {
      archive& kind& thread;
      serialize_raw(archive, spans);
    }
  };

  double message_seconds = 0;
  double wait_seconds = 0;
  double cpu_seconds = 0;  ///< Of the whole process, with its start-up.
  std::uint64_t peak_memory_bytes = 0;
  double closed_at = 0;  ///< By its own clock; the same moment on all ranks.
  std::vector<Track> tracks;

  void serialize(auto& archive, unsigned /*version*/) {
    archive& message_seconds& wait_seconds& cpu_seconds& peak_memory_bytes& closed_at& tracks;
  }
};

/// Collective, once the work is over: on rank 0, the profiles by rank.
std::vector<RankProfile> gather_profiles(const mpi::World& world);

}  // namespace tessarun::worker
