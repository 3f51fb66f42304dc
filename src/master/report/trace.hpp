#pragma once

#include <filesystem>

#include "master/app/driver.hpp"
#include "worker/rank_profile.hpp"

namespace tessarun::master {

// A rank's rows.
inline constexpr int waits_row = 1;
inline constexpr int messages_row = 2;
inline constexpr int first_thread_row = 3;
/// In the rows of rank 0, those of its phases come after any thread's.
inline constexpr int first_phase_row = 10'000;

/// What each lane may keep, so that a trace of any length stays small enough to open.
[[nodiscard]] std::size_t spans_per_lane(int ranks, int workers);

/// Writes Chrome's trace event format, with time counted from `origin`. Throws std::system_error.
void write_trace(const Job& job, const std::vector<worker::RankProfile>& profiles, double origin);

}  // namespace tessarun::master
