#pragma once

#include <string_view>

#include "master/app/ending.hpp"

namespace tessarun::master {

/// As the run record gives it. Empty if no work remains.
[[nodiscard]] std::string_view stop_reason_of(Ending ending);

/// Launchers rewrite exit codes, so batch scripts read one word from the file that
/// $TESSARUN_STATUS_FILE names, if any. docs/slurm.md lists the words. Throws std::system_error.
void record_status(std::string_view word);

}  // namespace tessarun::master
