#pragma once

#include <functional>
#include <optional>

#include "common/system/profile.hpp"
#include "worker/pull_worker.hpp"

namespace tessarun::worker {

/// Runs a PullWorker in short slices, so that its thread stays responsive.
class Runner {
 public:
  /// `sheet` may be null.
  Runner(PullWorker worker, std::function<double()> clock, farm::Pace pace,
         double report_interval_seconds, Profile::Thread* sheet);

  void receive(farm::Order order) { worker_.receive(std::move(order)); }

  /// Whether run_slice() has anything to do.
  [[nodiscard]] bool is_active() const { return worker_.has_work() || worker_.must_report(); }

  /// Returns a report if one is due.
  [[nodiscard]] std::optional<farm::Report> run_slice();

 private:
  void fit_budget(double seconds_taken, bool finished_task);

  PullWorker worker_;
  std::function<double()> clock_;
  farm::Pace pace_;
  double longest_interval_seconds_;
  Profile::Thread* sheet_;
  double interval_seconds_ = 0;
  double unreported_busy_seconds_ = 0;
  double refusal_seconds_ = pace_.slice_seconds;
  double budget_ = 1;
  std::uint64_t splits_ = 0;
};

}  // namespace tessarun::worker
