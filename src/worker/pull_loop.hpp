#pragma once

#include "common/farm/executor.hpp"
#include "worker/context.hpp"

namespace tessarun::worker {

/// Serves rounds until the master closes the farm. For every rank but 0.
void serve_rounds(const Context& context, farm::KernelHost& host);

}  // namespace tessarun::worker
