#pragma once

namespace tessarun {

/// From now on SIGUSR1, a batch system's warning, asks this process to stop in good order.
void catch_warning_signal();

/// So do SIGINT, SIGTERM, and a SIGHUP that would kill it. Call it once there is work to lose.
void catch_stop_signals();

[[nodiscard]] bool stop_signal_received();

/// Whether any but SIGUSR1 was among them.
[[nodiscard]] bool termination_received();

/// Whether SIGCONT has come since the last call. Open MPI's mpirun sends it on Ctrl-C, a second
/// before SIGTERM and two before SIGKILL.
[[nodiscard]] bool take_continue_signal();

}  // namespace tessarun
