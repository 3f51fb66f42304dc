#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "common/io/bytes.hpp"

namespace tessarun::farm {

/// A computing thread. Workers are numbered from 0 across all ranks.
using WorkerId = int;
using TaskId = std::uint64_t;

inline constexpr WorkerId any_worker = -1;

/// A serialised task and its weight.
struct TaskState {
  Bytes bytes;
  double weight = 1;

  void serialize(auto& archive, unsigned /*version*/) { archive& bytes& weight; }
};

struct NumberedTask {
  TaskId id = 0;
  TaskState state;

  void serialize(auto& archive, unsigned /*version*/) { archive& id& state; }
};

/// From the master to one worker.
struct Order {
  enum class Kind : std::uint8_t {
    grant,  ///< Answers the worker's request for work. Every round starts with one outstanding.
    split,  ///< Give some work away. Answered once, with or without a gift.
    stop,   ///< The round's last order. Answered by the worker's last report.
    leave,  ///< The same for a worker that has nothing to tell. Its last report may be dropped.
  };

  WorkerId worker = 0;
  Kind kind = Kind::grant;
  std::vector<NumberedTask> tasks;
  bool keeps_request = false;  ///< The grant emptied the queue, so asking again would be wasted.

  void serialize(auto& archive, unsigned /*version*/) {
    archive& worker& kind& tasks& keeps_request;
  }
};

/// From a worker to the master: all that has changed since its last report. The result is the work
/// that has left the tasks named here, so the ledger is consistent after each whole report.
struct Report {
  WorkerId worker = 0;
  Bytes result;  ///< Empty if no work was done.
  std::vector<TaskId> finished;
  std::vector<NumberedTask> remaining;  ///< What is left of the task in hand, if it has changed.
  std::vector<TaskState> split_off;     ///< New tasks, taken from that one.
  std::vector<TaskId> returned;         ///< Granted, and given back unstarted.
  double busy_seconds = 0;
  bool wants_work = false;
  bool answers_split = false;
  bool is_last = false;
  bool is_awaited = true;  ///< False if it answers `leave`. Never sent.

  [[nodiscard]] bool refuses_split() const {
    return answers_split && split_off.empty() && returned.empty();
  }

  void serialize(auto& archive, unsigned /*version*/) {
    archive& worker& result& finished& remaining& split_off& returned;
    archive& busy_seconds& wants_work& answers_split& is_last;
  }
};

/// Workers pause while this much of their results waits for the master, as when it is saving.
inline constexpr std::size_t most_waiting_bytes = std::size_t{4} << 20;

/// What one rank's workers send in one message.
struct Bundle {
  std::vector<Report> reports;
  bool signalled = false;  ///< The rank has been asked to stop; rank 0 may not have been.

  void serialize(auto& archive, unsigned /*version*/) { archive& reports& signalled; }
};

/// Which threads compute, on which rank.
struct WorkerMap {
  /// Rank r has the workers from first_worker[r] up to first_worker[r + 1].
  std::vector<WorkerId> first_worker{0};
  /// Whether the thread that schedules is also worker 0. On other ranks the main thread computes.
  bool master_computes = true;

  void add_rank(int workers) { first_worker.push_back(first_worker.back() + workers); }
  [[nodiscard]] int ranks() const { return static_cast<int>(first_worker.size()) - 1; }
  [[nodiscard]] int workers() const { return first_worker.back(); }
  [[nodiscard]] int workers_on(int rank) const {
    return first_worker[rank + 1] - first_worker[rank];
  }
  [[nodiscard]] int rank_of(WorkerId worker) const;

  void serialize(auto& archive, unsigned /*version*/) { archive& first_worker& master_computes; }
};

// A round's broadcast is the serialised round, if there is one, followed by one of these marks.
inline constexpr char round_follows = 'R';
inline constexpr char interlude_follows = 'I';
inline constexpr char farm_closes = 'C';

[[nodiscard]] Bytes encode(const std::vector<Order>& orders);
[[nodiscard]] Bytes encode(const Bundle& bundle);
[[nodiscard]] std::vector<Order> decode_orders(std::string_view bytes);
[[nodiscard]] Bundle decode_bundle(std::string_view bytes);

}  // namespace tessarun::farm
