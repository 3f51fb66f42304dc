#pragma once

#include <cstdint>

namespace tessarun::master {

/// Why computing ended. `cancelled` means that the driver had seen enough.
enum class Ending : std::uint8_t { complete, cancelled, time_limit, signal, memory_limit, failure };

/// Whether work that was wanted remains.
[[nodiscard]] constexpr bool stopped_early(Ending ending) {
  return ending != Ending::complete && ending != Ending::cancelled;
}

}  // namespace tessarun::master
