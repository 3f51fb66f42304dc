#pragma once

#include <filesystem>

#include "common/system/machine.hpp"
#include "worker/rank_profile.hpp"

namespace tessarun::master {

/// What each lane may keep, so that a trace of any length stays small enough to open.
[[nodiscard]] std::size_t spans_per_lane(int ranks, int workers);

/// Writes Chrome's trace event format, with time counted from `origin`. Throws std::system_error.
void write_trace(const std::filesystem::path& path,
                 const std::vector<worker::RankProfile>& profiles,
                 const std::vector<Machine>& machines, double origin);

}  // namespace tessarun::master
