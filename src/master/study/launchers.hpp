#pragma once

// The programs that start a run, and the words that they take.

#include "common/system/process.hpp"
#include "master/study/folder.hpp"

namespace tessarun::master::study {

[[nodiscard]] std::filesystem::path this_program();

/// Throws InputError unless the study's launcher is here.
void require_launcher(const Study& study);

/// Under Slurm, it is for use within the run's job.
[[nodiscard]] Process launch_of(const Study& study, const Run& run, const Folder& folder);

/// Writes the files that launch_of() names.
void prepare_launch(const Study& study, const Run& run, const Folder& folder);

/// smpirun splits its program's arguments at spaces, so a study passes them in the environment.
/// Returns those if there are any, and otherwise `typed`.
[[nodiscard]] Words simulated_arguments(Words typed);

}  // namespace tessarun::master::study
