#pragma once

#include <string>
#include <string_view>

#include "master/app/driver.hpp"

namespace tessarun::master {

/// Percent, rate and time left on standard error: a live line on a terminal, and in a batch log a
/// plain line at growing intervals.
class Progress {
 public:
  /// `unit` names the work: "nodes". `done_before` is what earlier runs did.
  Progress(const Job& job, std::string unit, double done_before);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { job_.log.erase_live_line(); }

  /// Whether it is time for show(), whose arguments may be costly to find.
  [[nodiscard]] bool is_due() const { return job_.now() >= next_time_; }

  void show(double done, double remaining, std::string_view note);

 private:
  const Job& job_;
  std::string unit_;
  double done_before_;
  ProgressStyle style_;
  double start_time_;
  double next_time_;
};

}  // namespace tessarun::master
