#pragma once

// What a log says besides when nobody watches it, so that it explains the job by itself.

#include "master/report/run_record.hpp"

namespace tessarun::master {

/// In a Slurm job, unless standard error is a terminal.
[[nodiscard]] bool is_batch_log();

/// The version, the command, the job's id, the hosts and the binding.
void log_start(Log& log, const std::vector<std::string>& arguments,
               const std::vector<Machine>& ranks);

/// The phases and the peak memory.
void log_end(const RunRecord& record);

}  // namespace tessarun::master
