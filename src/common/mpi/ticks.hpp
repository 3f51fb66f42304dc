#pragma once

// How time passes, on a real MPI and under SMPI. For this folder's source files only.

#ifdef TESSARUN_SIMULATED
#include <simgrid/engine.h>
#include <simgrid/host.h>
#include <smpi/smpi.h>
#include <smpi/smpi_helpers_internal.h>
#else
#include <mpi.h>
#endif

#include <algorithm>

#include "common/system/clock.hpp"
#include "common/system/doorbell.hpp"

namespace tessarun::mpi {

#ifdef TESSARUN_SIMULATED

inline constexpr bool under_smpi = true;

// Ranks take turns only inside SMPI's calls, so these are always the running one's.
inline double simulated_time_at_return = 0;
inline double real_time_at_return = 0;

/// All ranks share one process, which is ended before it can make the machine swap.
void watch_memory();

inline void note_return() {
  watch_memory();
  simulated_time_at_return = simgrid_get_clock();
  real_time_at_return = steady_seconds();
}

/// MPI_Wtime lets other ranks run, which leaves the one that asked cold in the caches. So a short
/// stretch since the last call is counted here, as SMPI will count it at the next.
inline double now() {
  constexpr double short_seconds = 20e-6;
  constexpr double host_speed = 1e9;  // As a study sets smpi/host-speed.
  const double stretch = steady_seconds() - real_time_at_return;
  if (stretch < short_seconds)
    return simulated_time_at_return + stretch * host_speed / sg_host_get_speed(sg_host_self());
  const double time = MPI_Wtime();
  note_return();
  return time;
}

/// A spin passes in growing steps, and a sleep with the slack that Linux adds to it.
inline bool pause(double seconds, double waited, Doorbell& doorbell) {
  constexpr double timer_slack_seconds = 50e-6;
  if (doorbell.wait(0)) return true;
  const double taken = seconds > 0 ? seconds + timer_slack_seconds : std::max(waited / 8, 1e-6);
  const timespec duration{0, static_cast<long>(1e9 * taken)};
  smpi_nanosleep(&duration, nullptr);
  note_return();
  return false;
}

#else

inline constexpr bool under_smpi = false;

/// After each call of MPI.
inline void note_return() {}

inline double now() { return steady_seconds(); }

/// Between two polls, after having `waited` so far. Returns whether the bell rang.
inline bool pause(double seconds, double /*waited*/, Doorbell& doorbell) {
  return doorbell.wait(seconds);
}

#endif

}  // namespace tessarun::mpi
