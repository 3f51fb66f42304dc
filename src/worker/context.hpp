#pragma once

#include "common/farm/messages.hpp"
#include "common/mpi/world.hpp"
#include "common/system/isa.hpp"

namespace tessarun::worker {

/// What any rank needs in order to compute.
struct Context {
  const mpi::World& world;
  farm::WorkerMap crew;
  Isa isa = Isa::portable;  ///< This rank's.
};

}  // namespace tessarun::worker
