#include "common/base/signals.hpp"

#include <atomic>
#include <csignal>

namespace tessarun {
namespace {

std::atomic<bool> received{false};

extern "C" void note_signal(int /*signal*/) { received = true; }

}  // namespace

void catch_stop_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGUSR1}) {
    struct sigaction action {};
    action.sa_handler = note_signal;
    // A second Ctrl-C ends the process. Slurm may send SIGTERM twice, so that one stays caught.
    action.sa_flags = signal == SIGINT ? static_cast<int>(SA_RESTART | SA_RESETHAND) : SA_RESTART;
    sigaction(signal, &action, nullptr);
  }
}

bool stop_signal_received() { return received; }

}  // namespace tessarun
