#pragma once

#include <deque>
#include <functional>
#include <utility>
#include <vector>

#include "master/farm/ledger.hpp"
#include "master/farm/policy.hpp"
#include "master/farm/worker_queue.hpp"

namespace tessarun::master {

struct WorkerStats {
  double busy_seconds = 0;
  std::uint64_t tasks = 0;  ///< Finished.
};

struct FarmStats {
  std::vector<WorkerStats> workers;
  std::uint64_t splits = 0;  ///< Tasks made by dividing a running one.
  std::uint64_t steals = 0;  ///< Granted tasks taken back unstarted.
};

/// The master's side of one round: reports in, orders out, and no clock or network.
class Scheduler {
 public:
  struct Entry {
    farm::TaskState task;
    farm::WorkerId preferred_worker = farm::any_worker;
  };

  /// `stats` has an entry for each worker, and is added to.
  Scheduler(Policy policy, std::vector<Entry> entries, Ledger::MergeResult merge_result,
            FarmStats& stats);

  /// For any worker. The round must not have ended.
  void add(farm::TaskState task) { queue_.push_back(ledger_.add(std::move(task))); }

  /// Whether more workers are asking than the queue has tasks.
  [[nodiscard]] bool lacks_tasks() const {
    return !cancelled_ && !stopped_ && queue_.size() < idle_.size() + prefetching_.size();
  }

  /// Whether any worker holds no task.
  [[nodiscard]] bool has_idle_workers() const { return !idle_.empty(); }

  void receive(farm::Report report);

  /// Ends the round early. What is unfinished stays in the ledger.
  void cancel() { cancelled_ = true; }

  /// The orders that the events so far call for. Each worker must get its own in sequence.
  /// No task is split while `more_may_come`.
  [[nodiscard]] std::vector<farm::Order> take_orders(bool more_may_come = false);

  /// Every worker has sent its last report or needs none, so no report is in flight.
  [[nodiscard]] bool is_over() const { return last_reports_ == workers_.size(); }

  [[nodiscard]] const Ledger& ledger() const { return ledger_; }

 private:
  struct Worker {
    std::deque<farm::TaskId> reserved;  ///< For this worker alone, and not yet granted.
    std::size_t tasks_held = 0;
    double weight_held = 0;
    std::uint64_t last_grant = 0;
    bool wants_work = true;
    bool asked_to_split = false;
    bool refused_split = false;  ///< Not asked again until its next report.
  };

  /// By Worker::last_grant, so that no worker starves while tasks are scarce.
  using WaitingList = WorkerQueue<std::uint64_t>;

  template <class Change>
  void update(farm::WorkerId id, Change change);
  void place_in_lists(farm::WorkerId id);

  void grant(farm::WorkerId id, std::deque<farm::TaskId>& from, std::size_t count);
  void grant_reserved(farm::WorkerId id);
  void grant_from_queue();
  void request_splits();
  [[nodiscard]] std::size_t room_of(const Worker& worker) const;
  [[nodiscard]] std::size_t batch_size() const;
  [[nodiscard]] std::size_t wanted_reserve() const;

  Policy policy_;
  Ledger ledger_;
  FarmStats& stats_;
  std::vector<Worker> workers_;
  std::deque<farm::TaskId> queue_;
  WaitingList idle_;            ///< They hold nothing.
  WaitingList prefetching_;     ///< Busy, and asking for their next batch.
  WorkerQueue<double> donors_;  ///< By the weight held, negated.
  std::vector<farm::Order> orders_;
  std::uint64_t grants_ = 0;
  std::size_t splits_requested_ = 0;
  std::size_t last_reports_ = 0;
  bool cancelled_ = false;
  bool stopped_ = false;
};

}  // namespace tessarun::master
