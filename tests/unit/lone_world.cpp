#include "mpi/world.hpp"

namespace tessarun::test {

const mpi::World& world() {
  static const mpi::World lone_world;
  return lone_world;
}

}  // namespace tessarun::test
