#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <utility>

namespace tessarun {

/// Lets other threads cut one thread's sleep short. A ring is remembered until it is heard.
class Doorbell {
 public:
  void ring() {
    {
      const std::lock_guard lock(mutex_);
      rung_ = true;
    }
    changed_.notify_one();
  }

  /// Sleeps for at most `seconds`. Returns whether the bell rang.
  bool wait(double seconds) {
    std::unique_lock lock(mutex_);
    if (seconds > 0) {
      changed_.wait_for(lock, std::chrono::duration<double>(seconds), [this] { return rung_; });
    }
    return std::exchange(rung_, false);
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  bool rung_ = false;
};

}  // namespace tessarun
