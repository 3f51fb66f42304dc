#pragma once

#include <condition_variable>
#include <exception>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "common/farm/executor.hpp"
#include "common/system/doorbell.hpp"
#include "worker/context.hpp"
#include "worker/runner.hpp"

namespace tessarun::worker {

/// One rank's workers: the main thread, unless it only schedules, and a helper thread for each of
/// the others. All members are for the main thread, which carries their messages.
class LocalWorkers {
 public:
  LocalWorkers(const Context& context, const farm::KernelHost& host);
  LocalWorkers(const LocalWorkers&) = delete;
  LocalWorkers& operator=(const LocalWorkers&) = delete;
  ~LocalWorkers();

  void deliver(farm::Order order);

  /// Computes one slice on the main thread. Returns false if it had nothing to do.
  bool run_slice();

  /// Whether some worker has had its last order of the round, and not yet answered it.
  [[nodiscard]] bool is_winding_up() const { return last_reports_due_ > 0; }

  /// Those that the master awaits. Rethrows whatever a helper has thrown.
  [[nodiscard]] std::vector<farm::Report> take_reports();

  /// Rings when a helper has reported or failed.
  [[nodiscard]] Doorbell& doorbell() { return doorbell_; }

 private:
  class Helper;

  void post(farm::Report report);
  void post(std::exception_ptr failure);
  void wait_for_room(const std::stop_token& stop);

  farm::WorkerId first_helper_;
  std::optional<Runner> main_runner_;
  std::ptrdiff_t last_reports_due_ = 0;
  Doorbell doorbell_;
  std::mutex mutex_;
  std::vector<farm::Report> reports_;
  std::size_t result_bytes_ = 0;  ///< In those reports.
  std::condition_variable_any reports_taken_;
  std::exception_ptr failure_;
  std::vector<std::unique_ptr<Helper>> helpers_;  ///< Last, so that the threads end first.
};

}  // namespace tessarun::worker
