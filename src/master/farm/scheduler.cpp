// Self-scheduling with splitting on demand. Grants shrink with the queue, as in guided
// self-scheduling. Once it is dry, the workers that hold the most weight are asked to give part of
// a task away, one request for each task that is lacking.
//
// Invariant: each task of the ledger is in one place: the queue, a worker's reserve or its hands.
#include "master/farm/scheduler.hpp"

#include <algorithm>

#include "common/system/contract.hpp"

namespace tessarun::master {
namespace {

using farm::Order;
using farm::TaskId;
using farm::WorkerId;

// A worker's own block goes out in parts, which bounds the worker's memory.
constexpr std::size_t reserved_tasks_per_message = 1024;
constexpr std::size_t largest_automatic_batch = 256;

}  // namespace

Scheduler::Scheduler(Policy policy, std::vector<Entry> entries, Ledger::MergeResult merge_result,
                     FarmStats& stats)
    : policy_(policy),
      ledger_(std::move(merge_result)),
      stats_(stats),
      workers_(stats.workers.size()),
      idle_(workers_.size()),
      prefetching_(workers_.size()),
      donors_(workers_.size()) {
  TESSARUN_EXPECTS(!workers_.empty());
  for (std::size_t index = 0; index < entries.size(); ++index) {
    WorkerId owner = entries[index].preferred_worker;
    if (owner == farm::any_worker && policy.schedule == Schedule::fixed_blocks) {
      owner = static_cast<WorkerId>(index * workers_.size() / entries.size());
    }
    auto& queue = owner == farm::any_worker ? queue_ : workers_.at(owner).reserved;
    queue.push_back(ledger_.add(std::move(entries[index].task)));
  }
  for (WorkerId id = 0; id < std::ssize(workers_); ++id) {
    place_in_lists(id);
    grant_reserved(id);
  }
}

void Scheduler::place_in_lists(WorkerId id) {
  const Worker& worker = workers_[id];
  const auto key_if = [](bool is_listed, auto key) {
    return is_listed ? std::optional(key) : std::nullopt;
  };
  const bool is_waiting = worker.wants_work && room_of(worker) > 0;
  idle_.set(id, key_if(is_waiting && worker.tasks_held == 0, worker.last_grant));
  prefetching_.set(id, key_if(is_waiting && worker.tasks_held > 0, worker.last_grant));
  donors_.set(id, key_if(worker.tasks_held > 0 && !worker.asked_to_split && !worker.refused_split,
                         -worker.weight_held));
}

/// Every change to a worker goes through here, which keeps the lists in step with it.
template <class Change>
void Scheduler::update(WorkerId id, Change change) {
  if (workers_[id].asked_to_split) --splits_requested_;
  change(workers_[id]);
  if (workers_[id].asked_to_split) ++splits_requested_;
  place_in_lists(id);
}

void Scheduler::receive(farm::Report report) {
  const WorkerId id = report.worker;
  stats_.workers.at(id).busy_seconds += report.busy_seconds;
  stats_.workers[id].tasks += report.finished.size();
  stats_.splits += report.split_off.size();
  stats_.steals += report.returned.size();
  if (report.is_last) ++last_reports_;

  update(id, [&](Worker& worker) {
    const auto& tasks = ledger_.tasks();
    for (const TaskId task : report.finished) worker.weight_held -= tasks.at(task).weight;
    for (const TaskId task : report.returned) worker.weight_held -= tasks.at(task).weight;
    for (const auto& [task, state] : report.remaining) {
      worker.weight_held += state.weight - tasks.at(task).weight;
    }
    TESSARUN_EXPECTS(worker.tasks_held >= report.finished.size() + report.returned.size());
    worker.tasks_held -= report.finished.size() + report.returned.size();
    if (worker.tasks_held == 0) worker.weight_held = 0;
    worker.wants_work |= report.wants_work;
    worker.asked_to_split &= !report.answers_split;
    worker.refused_split = report.refuses_split();
  });

  queue_.insert(queue_.end(), report.returned.rbegin(), report.returned.rend());
  for (const TaskId task : ledger_.apply(std::move(report))) queue_.push_back(task);
  if (!cancelled_) grant_reserved(id);
}

std::vector<Order> Scheduler::take_orders(bool more_may_come) {
  if (stopped_) return {};
  if (cancelled_ || ledger_.tasks().empty()) {
    stopped_ = true;
    for (WorkerId id = 0; id < std::ssize(workers_); ++id) {
      const Worker& worker = workers_[id];
      const bool is_silent = worker.tasks_held == 0 && worker.wants_work && !worker.asked_to_split;
      if (is_silent) ++last_reports_;
      orders_.push_back({id, is_silent ? Order::Kind::leave : Order::Kind::stop, {}});
    }
  } else {
    grant_from_queue();
    if (policy_.schedule == Schedule::split && !more_may_come) request_splits();
  }
  return std::exchange(orders_, {});
}

void Scheduler::grant(WorkerId id, std::deque<TaskId>& from, std::size_t count) {
  Order& order = orders_.emplace_back(Order{id, Order::Kind::grant, {}});
  update(id, [&](Worker& worker) {
    count = std::min(count, room_of(worker));
    for (; order.tasks.size() < count && !from.empty(); from.pop_front()) {
      order.tasks.push_back({from.front(), ledger_.tasks().at(from.front())});
      worker.weight_held += order.tasks.back().state.weight;
    }
    worker.tasks_held += order.tasks.size();
    worker.last_grant = ++grants_;
    // Under a limit, the next request is also what says that there is room.
    order.keeps_request = policy_.tasks_in_flight == 0 && order.tasks.size() == 1 &&
                          queue_.empty() && worker.reserved.empty();
    worker.wants_work = order.keeps_request;
    worker.refused_split = false;
  });
}

void Scheduler::grant_reserved(WorkerId id) {
  Worker& worker = workers_[id];
  if (worker.wants_work && room_of(worker) > 0 && !worker.reserved.empty()) {
    grant(id, worker.reserved, reserved_tasks_per_message);
  }
}

void Scheduler::grant_from_queue() {
  while (!idle_.empty() && !queue_.empty()) grant(idle_.first(), queue_, batch_size());
  while (!prefetching_.empty() && queue_.size() > wanted_reserve()) {
    grant(prefetching_.first(), queue_, std::min(batch_size(), queue_.size() - wanted_reserve()));
  }
}

// One request for each task that is lacking, so that a dry queue does not flood the master.
void Scheduler::request_splits() {
  while (!donors_.empty() && queue_.size() + splits_requested_ < idle_.size() + wanted_reserve()) {
    const WorkerId donor = donors_.first();
    orders_.push_back({donor, Order::Kind::split, {}});
    update(donor, [](Worker& worker) { worker.asked_to_split = true; });
  }
}

/// A grant is at most half the limit, so that the next can arrive before the worker runs dry.
std::size_t Scheduler::room_of(const Worker& worker) const {
  const std::size_t limit = policy_.tasks_in_flight;
  return limit == 0 ? SIZE_MAX : std::min(limit - worker.tasks_held, (limit + 1) / 2);
}

std::size_t Scheduler::batch_size() const {
  if (policy_.tasks_per_message > 0) return policy_.tasks_per_message;
  // In a large job messages are the scarce thing, and stealing can undo a grant that was too large.
  const std::size_t grants_for_each = policy_.schedule == Schedule::split
                                          ? std::clamp<std::size_t>(1000 / workers_.size(), 1, 8)
                                          : 8;
  return std::clamp<std::size_t>(queue_.size() / (grants_for_each * workers_.size()), 1,
                                 largest_automatic_batch);
}

/// Tasks kept from prefetching workers, for those that fall idle.
std::size_t Scheduler::wanted_reserve() const {
  const bool splits_ahead =
      policy_.schedule == Schedule::split && policy_.split_when == SplitWhen::low;
  return splits_ahead ? (workers_.size() + 2) / 4 : 0;
}

}  // namespace tessarun::master
