#pragma once

// A study as Slurm jobs: one for each run, and one for the report.

#include <set>

#include "common/system/process.hpp"
#include "master/study/folder.hpp"

namespace tessarun::master::study {

[[nodiscard]] Process submission_of(const Study& study, const Run& run, const Folder& folder);

/// These return the job's id. They throw std::runtime_error with sbatch's message.
std::string submit_run(const Study& study, const Run& run, const Folder& folder);
std::string submit_report(const Study& study, const Words& after_jobs, const Folder& folder);

/// The ids of this user's jobs that are waiting or running. Nothing if Slurm does not answer.
[[nodiscard]] std::optional<std::set<std::string>> queued_jobs();

}  // namespace tessarun::master::study
