#pragma once

#include "common/base/isa.hpp"
#include "common/farm/messages.hpp"
#include "common/mpi/world.hpp"

namespace tessarun::worker {

/// What any rank needs in order to compute.
struct Context {
  const mpi::World& world;
  farm::Crew crew;
  Isa isa = Isa::portable;  ///< This rank's.
};

}  // namespace tessarun::worker
