#pragma once

namespace tessarun {

/// From now on SIGUSR1, a batch system's warning, asks this process to stop in good order.
void catch_warning_signal();

/// So do SIGINT and SIGTERM. Call it once there is work to lose.
void catch_stop_signals();

[[nodiscard]] bool stop_signal_received();

/// Whether SIGINT or SIGTERM was among them.
[[nodiscard]] bool termination_received();

}  // namespace tessarun
