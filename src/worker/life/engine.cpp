#include "worker/life/engine.hpp"

namespace tessarun::worker {

Engine::Site::Site(const Context& its_context, const life::Setup& its_setup)
    : context(its_context),
      setup(its_setup),
      threads(Threads::make(setup.threading, context.crew.workers_on(context.world.rank()))),
      courier(context.world) {}

void Engine::scatter(const Courier::BoxOf& givers, std::span<const Bytes> batches) {
  const auto part_in = [&](const life::Box& box) {
    Bytes part;
    for (const Bytes& batch : batches) {
      for (const life::RowPiece& piece : life::pieces_of(batch)) {
        if (box.y.contains(piece.y)) append_piece(part, piece.within(box.x));
      }
    }
    return part;
  };
  for (const Bytes& batch : site_.courier.carry(
           givers, [&](int rank) { return box_of(rank); }, part_in))
    add(batch);
}

std::vector<Bytes> Engine::gather(const Courier::BoxOf& takers) {
  return site_.courier.carry([&](int rank) { return box_of(rank); }, takers,
                             [&](const life::Box& box) { return copy(box); });
}

void Engine::compute(int jobs, const std::function<void(int, int)>& work) {
  Profile& profile = world().profile();
  const double start = world().now();
  const double message_seconds = profile.messages.seconds();
  threads().run(jobs, [&](int job, int thread) {
    Profile::Thread* const traced = profile.thread(thread);
    const double job_start = traced != nullptr ? world().now() : 0;
    work(job, thread);
    if (traced != nullptr) traced->tasks.add(job_start, world().now(), site_.figures.blocks);
  });
  site_.figures.compute_seconds +=
      world().now() - start - (profile.messages.seconds() - message_seconds);
}

void Engine::wait_for(mpi::Exchange& exchange) {
  if (exchange.push_on()) return;
  const double start = world().now();
  exchange.wait();
  site_.figures.wait_seconds += world().now() - start;
}

}  // namespace tessarun::worker
