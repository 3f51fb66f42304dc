#pragma once

#include "common/farm/typed_host.hpp"
#include "worker/pull_loop.hpp"

namespace tessarun::worker {

/// What the other ranks run while rank 0 has a master::Farm<K>. Collective.
template <farm::Kernel K>
void serve(const Context& context) {
  Bytes problem;
  context.world.broadcast(problem);
  farm::TypedHost<K> host(from_bytes<typename K::Problem>(std::move(problem)), context.isa);
  serve_rounds(context, host);
}

}  // namespace tessarun::worker
