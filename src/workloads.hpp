#pragma once

#include <vector>

#include "master/driver.hpp"

namespace tessarun {

/// The commands of this program. Another program can link main.cpp with a table of its own.
[[nodiscard]] std::vector<master::Workload> workloads();

}  // namespace tessarun
