// No clock of the system stands still while a process is stopped, and a frozen cgroup gets no
// signal. So a thread ticks, and the clock may run only a little past its last tick. A thread that
// wakes before the ticker does therefore sees no jump either.
#include "common/system/clock.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>

#include "common/system/doorbell.hpp"

namespace tessarun {
namespace {

constexpr double tick_seconds = 0.05;
constexpr double longest_gap_seconds = 0.25;

std::atomic<double> suspended_seconds{0};
std::atomic<double> horizon{never};

double running_seconds() {
  const std::chrono::duration<double> now = std::chrono::steady_clock::now().time_since_epoch();
  return now.count() - suspended_seconds;
}

}  // namespace

double steady_seconds() {
  const double latest = horizon;  // Read first, since a tick writes it last.
  return std::min(running_seconds(), latest);
}

std::jthread skip_suspended_time() {
  return std::jthread([](const std::stop_token& stop) {
    Doorbell stopped;
    const std::stop_callback on_stop(stop, [&stopped] { stopped.ring(); });
    do {
      suspended_seconds += std::max(running_seconds() - horizon, 0.0);
      horizon = steady_seconds() + longest_gap_seconds;
    } while (!stopped.wait(tick_seconds));
    horizon = never;
  });
}

}  // namespace tessarun
