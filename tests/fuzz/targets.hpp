#pragma once

#include <string_view>

#include "support/scratch.hpp"

namespace tessarun::test {

/// Gives `data` to the readers of one sort of file: puzzle, pattern, obj, mesh, settings or stored.
/// Returns how many took it. Their refusals are caught, so any exception is a fault.
int feed_readers(std::string_view sort, std::string_view data, const Scratch& scratch);

}  // namespace tessarun::test
