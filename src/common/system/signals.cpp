#include "common/system/signals.hpp"

#include <atomic>
#include <csignal>

#include "common/system/clock.hpp"

namespace tessarun {
namespace {

// timeout(1) sends one signal twice at once, so only a later Ctrl-C is the user insisting.
constexpr double insistence_seconds = 1;

std::atomic<double> first_received{never};
std::atomic<bool> is_terminated{false};
std::atomic<bool> is_continued{false};

void note_signal(int signal) {
  const double now = steady_seconds();
  if (first_received == never) first_received = now;
  if (signal != SIGUSR1) is_terminated = true;
  if (signal == SIGINT && now > first_received + insistence_seconds) {
    std::signal(SIGINT, SIG_DFL);
    std::raise(SIGINT);
  }
}

void catch_signal(int signal, void (*handler)(int) = note_signal) {
  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(signal, &action, nullptr);
}

bool has_default_action(int signal) {
  struct sigaction action {};
  sigaction(signal, nullptr, &action);
  return action.sa_handler == SIG_DFL;
}

}  // namespace

void catch_warning_signal() { catch_signal(SIGUSR1); }

void catch_stop_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGUSR1}) catch_signal(signal);
  catch_signal(SIGCONT, [](int /*signal*/) { is_continued = true; });
  if (has_default_action(SIGHUP)) catch_signal(SIGHUP);  // Under nohup the run must go on.
  std::signal(SIGXFSZ, SIG_IGN);  // Past `ulimit -f`, a write then fails as on a full disk.
}

bool stop_signal_received() { return first_received != never; }

bool termination_received() { return is_terminated; }

bool take_continue_signal() { return is_continued.exchange(false); }

}  // namespace tessarun
