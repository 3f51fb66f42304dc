#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "common/farm/executor.hpp"
#include "common/farm/messages.hpp"

namespace tessarun::worker {

/// A worker's side of the farm's protocol: orders in, reports out, and no clock or network.
/// After its last report of a round it is ready for the next round.
class PullWorker {
 public:
  PullWorker(farm::WorkerId id, std::unique_ptr<farm::Executor> executor);

  void receive(farm::Order order);

  [[nodiscard]] bool has_work() const { return !stopping_ && (in_hand_ || !queue_.empty()); }

  /// Works on the task in hand, or on the next one. Returns whether that task is finished.
  /// Requires has_work().
  bool advance(std::uint64_t budget);

  /// The task that advance() will work on. Requires has_work().
  [[nodiscard]] farm::TaskId next_task() const { return in_hand_ ? *in_hand_ : queue_.front().id; }

  /// Whether the master is waiting to hear from this worker, or the queue needs refilling.
  [[nodiscard]] bool must_report() const;

  /// Whether a report would carry any work.
  [[nodiscard]] bool has_news() const { return has_result_; }

  /// May be called at any moment of a round; must be called when must_report() holds.
  [[nodiscard]] farm::Report report();

 private:
  [[nodiscard]] bool should_ask_for_work() const;
  void try_to_give_work_away();

  farm::WorkerId id_;
  std::unique_ptr<farm::Executor> executor_;
  std::deque<farm::NumberedTask> queue_;
  std::optional<farm::TaskId> in_hand_;
  farm::Report draft_;
  std::size_t last_grant_size_ = 0;
  int split_attempts_left_ = 0;
  bool awaiting_grant_ = true;
  bool has_result_ = false;
  bool stopping_ = false;
};

}  // namespace tessarun::worker
