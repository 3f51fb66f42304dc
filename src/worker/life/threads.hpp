#pragma once

#include <functional>
#include <memory>

#include "common/life/setup.hpp"

namespace tessarun::worker {

/// A rank's threads, of which the caller is number 0.
class Threads {
 public:
  static std::unique_ptr<Threads> make(life::Threading threading, int count);

  explicit Threads(int count) : count_(count) {}
  virtual ~Threads() = default;

  [[nodiscard]] int count() const { return count_; }

  /// Calls `work(job, thread)` for each job below `jobs`, on whichever thread is free, and returns
  /// when all are done. Rethrows what a job throws.
  void run(int jobs, const std::function<void(int, int)>& work);

 private:
  /// Calls `work(thread)` once for each, with a barrier before and after. It does not throw.
  virtual void on_each(const std::function<void(int)>& work) = 0;

  int count_;
};

}  // namespace tessarun::worker
