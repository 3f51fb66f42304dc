#pragma once

#include <vector>

#include "master/app/driver.hpp"
#include "master/resume/show.hpp"

namespace tessarun {

/// The commands of this program. Another program can link main.cpp with a table of its own.
[[nodiscard]] std::vector<master::Workload> workloads();

/// The formats that those commands store.
[[nodiscard]] std::vector<master::StoredKind> stored_kinds();

}  // namespace tessarun
