#pragma once

#include <optional>
#include <vector>

#include "common/farm/messages.hpp"
#include "common/system/machine.hpp"

namespace tessarun::master {

enum class MasterRole : std::uint8_t {
  peer,       ///< Rank 0 computes like any other.
  scheduler,  ///< It schedules, and computes between polls.
  hurried,    ///< The same, for rounds that take milliseconds.
  dedicated,  ///< It leaves all computing to the others.
};

/// Above this many workers, rank 0's main thread only schedules. That is where it began to pay on a
/// simulated cluster.
[[nodiscard]] constexpr int most_workers_with_computing_master(MasterRole role) {
  return role == MasterRole::hurried ? 12 : 24;
}

/// Who computes. `threads` is per rank, with 0 for the default. A rank that is alone always
/// computes.
[[nodiscard]] farm::WorkerMap make_worker_map(const std::vector<Machine>& ranks, int threads,
                                              MasterRole role);

/// Throws InputError if a rank's CPU lacks `isa`.
void require_isa(const std::vector<Machine>& ranks, std::optional<Isa> isa);

}  // namespace tessarun::master
