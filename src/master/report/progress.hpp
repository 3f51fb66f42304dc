#pragma once

#include <functional>

#include "master/app/driver.hpp"

namespace tessarun::master {

/// Percent, rate and time left on standard error: a live line on a terminal, and in a batch log a
/// plain line at growing intervals.
class Progress {
 public:
  struct Reading {
    std::string_view unit;  ///< Of the work: "nodes".
    double done = 0;        ///< With what earlier runs did.
    double remaining = 0;
    std::string note;
  };

  Progress(const Job& job, std::function<Reading()> read);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { job_.log.erase_live_line(); }

  void show_if_due();

 private:
  const Job& job_;
  std::function<Reading()> read_;
  double done_before_;
  ProgressStyle style_;
  double start_time_;
  double next_time_;
};

}  // namespace tessarun::master
