#include "worker/pull_worker.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace tessarun::worker {
namespace {

// A task that cannot be split at one moment usually can a little later.
constexpr int split_attempts = 3;

}  // namespace

PullWorker::PullWorker(farm::WorkerId id, std::unique_ptr<farm::Executor> executor)
    : id_(id), executor_(std::move(executor)) {}

void PullWorker::receive(farm::Order order) {
  switch (order.kind) {
    case farm::Order::Kind::grant:
      awaiting_grant_ = order.keeps_request;
      last_grant_size_ = order.tasks.size();
      std::ranges::move(order.tasks, std::back_inserter(queue_));
      break;
    case farm::Order::Kind::split:
      split_attempts_left_ = split_attempts;
      // A worker that has not started anything does so first, or a task could be passed on for
      // ever.
      if (in_hand_ || queue_.empty()) try_to_give_work_away();
      break;
    case farm::Order::Kind::stop:
      stopping_ = true;
      break;
    case farm::Order::Kind::leave:
      stopping_ = true;
      draft_.is_awaited = false;
      break;
  }
}

bool PullWorker::advance(std::uint64_t budget) {
  if (!in_hand_) {
    in_hand_ = queue_.front().id;
    executor_->load(std::move(queue_.front().state.bytes));
    queue_.pop_front();
  }
  has_result_ = true;
  const bool finished = executor_->advance(budget);
  if (finished) draft_.finished.push_back(*std::exchange(in_hand_, std::nullopt));
  if (split_attempts_left_ > 0) try_to_give_work_away();
  return finished;
}

void PullWorker::try_to_give_work_away() {
  // Unstarted tasks go first: half of all that is held, from the far end.
  for (std::size_t count = (queue_.size() + (in_hand_ ? 1 : 0)) / 2; count > 0; --count) {
    draft_.returned.push_back(queue_.back().id);
    queue_.pop_back();
  }
  if (draft_.returned.empty() && in_hand_) {
    if (auto part = executor_->split()) draft_.split_off.push_back(std::move(*part));
  }
  const bool gave = !draft_.returned.empty() || !draft_.split_off.empty();
  split_attempts_left_ = gave || !has_work() ? 0 : split_attempts_left_ - 1;
  draft_.answers_split = split_attempts_left_ == 0;
}

// Asking with half a batch to go hides the round trip. With single tasks, that is as one starts.
bool PullWorker::should_ask_for_work() const {
  return !awaiting_grant_ && queue_.size() <= last_grant_size_ / 2;
}

bool PullWorker::must_report() const {
  return stopping_ || draft_.answers_split || should_ask_for_work() || (has_result_ && !has_work());
}

farm::Report PullWorker::report() {
  farm::Report report = std::exchange(draft_, {});
  report.worker = id_;
  if (in_hand_ && (has_result_ || !report.split_off.empty())) {
    report.remaining.push_back({*in_hand_, executor_->remaining()});
  }
  if (std::exchange(has_result_, false)) report.result = executor_->take_result();

  report.is_last = std::exchange(stopping_, false);
  report.wants_work = !report.is_last && should_ask_for_work();
  if (report.wants_work || report.is_last) awaiting_grant_ = true;
  if (report.is_last) {
    // The ledger still holds whatever is dropped here.
    queue_.clear();
    in_hand_.reset();
    split_attempts_left_ = 0;
  }
  return report;
}

}  // namespace tessarun::worker
