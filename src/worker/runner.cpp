#include "worker/runner.hpp"

#include <algorithm>
#include <utility>

namespace tessarun::worker {
namespace {

constexpr double largest_budget = 1e15;

}  // namespace

Runner::Runner(PullWorker worker, std::function<double()> clock, farm::Pace pace,
               double report_interval_seconds, Profile::Thread* sheet)
    : worker_(std::move(worker)),
      clock_(std::move(clock)),
      pace_(pace),
      longest_interval_seconds_(report_interval_seconds),
      sheet_(sheet) {}

std::optional<farm::Report> Runner::run_slice() {
  const double start = clock_();
  double now = start;
  while (worker_.has_work() && !worker_.must_report() && now - start < pace_.slice_seconds / 2) {
    const farm::TaskId task = worker_.next_task();
    const bool finished_task = worker_.advance(static_cast<std::uint64_t>(budget_));
    const double before = std::exchange(now, clock_());
    fit_budget(now - before, finished_task);
    if (sheet_ != nullptr) sheet_->tasks.add(before, now, task);
  }
  unreported_busy_seconds_ += now - start;

  const bool is_overdue = worker_.has_news() && unreported_busy_seconds_ >= interval_seconds_;
  if (!worker_.must_report() && !is_overdue) return std::nullopt;
  farm::Report report = worker_.report();
  report.busy_seconds = std::exchange(unreported_busy_seconds_, 0);
  if (sheet_ != nullptr && !report.split_off.empty()) sheet_->splits.add(now, now, ++splits_);
  if (!report.result.empty()) {
    const double growth = pace_.result_bytes / static_cast<double>(report.result.size());
    interval_seconds_ = std::min(report.busy_seconds * growth, longest_interval_seconds_);
  }
  // The master asks again only after the next report, and others may be idle until then.
  if (report.refuses_split()) {
    interval_seconds_ = std::min(interval_seconds_, refusal_seconds_);
    refusal_seconds_ *= 2;
  } else if (report.answers_split || !report.finished.empty()) {
    refusal_seconds_ = pace_.slice_seconds;
  }
  return report;
}

// It grows quickly from 1, and shrinks gently because one slow call may only have been preempted.
void Runner::fit_budget(double seconds_taken, bool finished_task) {
  const double ideal_factor = pace_.slice_seconds / std::max(seconds_taken, 1e-9);
  // A call that ended its task may not have used its budget, so its speed proves nothing.
  const double factor = std::clamp(ideal_factor, 0.7, finished_task ? 1.0 : 4.0);
  budget_ = std::clamp(budget_ * factor, 1.0, largest_budget);
}

}  // namespace tessarun::worker
