#pragma once

#include "common/mpi/world.hpp"

namespace tessarun::test {

/// Every rank runs every test, in the same order.
[[nodiscard]] const mpi::World& world();

}  // namespace tessarun::test
