#pragma once

namespace tessarun {

/// From now on SIGINT, SIGTERM and SIGUSR1 ask this process to stop in good order.
void catch_stop_signals();

[[nodiscard]] bool stop_signal_received();

}  // namespace tessarun
