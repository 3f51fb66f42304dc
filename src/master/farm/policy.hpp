#pragma once

#include <cstdint>

namespace tessarun::master {

enum class Schedule : std::uint8_t {
  fixed_blocks,  ///< Each worker gets one contiguous block of the tasks.
  on_demand,     ///< Workers pull from one queue.
  split,         ///< The same, and busy workers give work away when the queue is dry.
};

enum class SplitWhen : std::uint8_t {
  idle,  ///< Once a worker has nothing to do.
  low,   ///< Ahead of time, to keep a reserve in the queue.
};

struct Policy {
  Schedule schedule = Schedule::split;
  SplitWhen split_when = SplitWhen::idle;
  /// 0 sizes each grant by what is left: large at first, single tasks towards the end.
  int tasks_per_message = 0;
  /// The most that one worker holds, counting the one in hand; 0 is no limit.
  int tasks_in_flight = 0;
};

}  // namespace tessarun::master
