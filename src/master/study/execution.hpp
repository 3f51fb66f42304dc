#pragma once

#include <functional>

#include "common/text/log.hpp"
#include "master/study/folder.hpp"

namespace tessarun::master::study {

/// Does one run, after `warm_ups` that are not kept, and leaves its record or the cause of its
/// failure. Returns false, and leaves neither, if `should_stop` came to hold.
bool execute(const Study& study, const Run& run, const Folder& folder, int warm_ups,
             const std::function<bool()>& should_stop, Log& log);

}  // namespace tessarun::master::study
