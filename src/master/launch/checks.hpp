#pragma once

// Mistakes in how a job was started.

#include <optional>
#include <string>
#include <vector>

#include "common/farm/messages.hpp"
#include "common/system/machine.hpp"
#include "common/text/log.hpp"

namespace tessarun::master {

/// Throws InputError if srun has started several tasks that cannot find each other. It is asked
/// before MPI starts, and again with the size that MPI found.
void require_joined_tasks(std::optional<int> world_size);

/// Throws InputError if another MPI's mpirun has started several ranks, which then each run alone.
void require_own_launcher(int world_size);

/// Throws InputError if this rank of the launch has run the program before, since MPI would abort.
void require_first_run();

[[nodiscard]] bool is_under_open_mpirun();

/// A sentence on how to stop the job with time to save, if its launcher kills it on Ctrl-C.
[[nodiscard]] std::optional<std::string> clean_stop_advice();

/// Throws InputError under Open MPI 5's mpirun, which moves an unfinished line of standard output
/// to standard error whenever something is logged.
void require_binary_standard_output();

/// Throws InputError if the ranks run different releases, and warns of other differences.
void require_one_build(const std::vector<Machine>& ranks, Log& log);

/// Nothing unless a launcher has bound a rank to fewer cores than it has threads.
[[nodiscard]] std::optional<std::string> pinning_warning(const std::vector<Machine>& ranks,
                                                         const farm::WorkerMap& worker_map);

}  // namespace tessarun::master
