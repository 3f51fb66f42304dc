#pragma once

#include "common/farm/typed_host.hpp"
#include "common/mpi/broadcast_stream.hpp"
#include "worker/pull_loop.hpp"

namespace tessarun::worker {

/// What the other ranks run while rank 0 has a master::Farm<K>. Collective.
template <farm::Kernel K>
void serve_with(const Context& context, const Interlude& interlude) {
  typename K::Problem problem{};
  mpi::BroadcastStream stream(context.world);
  read_archive(stream, problem);
  farm::TypedHost<K> host(std::move(problem), context.isa);
  serve_rounds(context, host, interlude);
}

/// The same for a job without interludes.
template <farm::Kernel K>
void serve(const Context& context) {
  serve_with<K>(context, {});
}

}  // namespace tessarun::worker
