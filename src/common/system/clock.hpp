#pragma once

#include <chrono>
#include <limits>

namespace tessarun {

/// A deadline that does not pass.
inline constexpr double never = std::numeric_limits<double>::infinity();

/// Real seconds since some fixed moment. A rank's main thread uses mpi::World::now() instead.
[[nodiscard]] inline double steady_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace tessarun
