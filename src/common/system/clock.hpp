#pragma once

#include <limits>
#include <thread>

namespace tessarun {

/// A deadline that does not pass.
inline constexpr double never = std::numeric_limits<double>::infinity();

/// Real seconds since some fixed moment. A rank's main thread uses mpi::World::now() instead.
[[nodiscard]] double steady_seconds();

/// While the returned thread lives, steady_seconds() leaves out the time in which the process is
/// suspended, but for a quarter of a second each time. There is one at a time.
[[nodiscard]] std::jthread skip_suspended_time();

}  // namespace tessarun
