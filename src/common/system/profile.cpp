#include "common/system/profile.hpp"

#include <algorithm>
#include <utility>

namespace tessarun {
namespace {

// Enough for a thread to look at its messages between two slices of a task.
constexpr double longest_pause_seconds = 100e-6;

void join(Span& first, const Span& second) {
  first.end = second.end;
  first.seconds += second.seconds;
  first.traffic += second.traffic;
}

}  // namespace

void SpanLog::add(const Span& span) {
  seconds_ += span.seconds;
  if (most_spans_ == 0) return;
  const bool has_same_name = std::exchange(last_name_, span.name) == span.name;
  if (has_same_name && !spans_.empty() && span.start < spans_.back().end + longest_pause_seconds)
    return join(spans_.back(), span);
  append(span);
  if (spans_.size() <= most_spans_) return;
  // At this grain, about half the room is free again.
  grain_seconds_ = 2 * (span.end - spans_.front().start) / static_cast<double>(most_spans_);
  for (const Span& old : std::exchange(spans_, {})) append(old);
}

void SpanLog::append(const Span& span) {
  if (spans_.empty() || span.start > spans_.back().start + grain_seconds_)
    return spans_.push_back(span);
  join(spans_.back(), span);
  spans_.back().count += span.count;
}

std::string_view Phases::enter(std::string_view name, double now) {
  constexpr std::size_t most_spans = 2000;
  if (!current_.empty()) {
    SpanLog& log = logs_[current_];
    log.keep(most_spans);
    log.add(since_, now, 0);
  }
  since_ = now;
  return std::exchange(current_, name);
}

double Phases::seconds(std::string_view name) const {
  return logs_.contains(name) ? logs_.at(name).seconds() : 0;
}

double Phases::compute_seconds() const {
  double seconds = 0;
  for (const auto& [name, log] : logs_)
    seconds += std::ranges::count(overheads, name) == 0 ? log.seconds() : 0;
  return seconds;
}

void Profile::trace(int thread_count, std::size_t most_spans_per_lane) {
  messages.keep(most_spans_per_lane);
  waits.keep(most_spans_per_lane);
  threads.resize(std::max(thread_count, 1));
  for (Thread& thread : threads) {
    thread.tasks.keep(most_spans_per_lane);
    thread.splits.keep(most_spans_per_lane);
  }
}

}  // namespace tessarun
