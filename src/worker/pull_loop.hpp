#pragma once

#include <functional>
#include <string_view>

#include "common/farm/executor.hpp"
#include "worker/context.hpp"

namespace tessarun::worker {

/// What a rank does between two rounds when rank 0 orders it, such as work in step with others.
using Interlude = std::function<void(std::string_view order)>;

/// Serves rounds until the master closes the farm. For every rank but 0.
void serve_rounds(const Context& context, farm::KernelHost& host, const Interlude& interlude);

}  // namespace tessarun::worker
