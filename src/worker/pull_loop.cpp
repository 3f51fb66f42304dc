#include "worker/pull_loop.hpp"

#include "common/mpi/mailbox.hpp"
#include "common/system/clock.hpp"
#include "common/system/signals.hpp"
#include "worker/local_workers.hpp"

namespace tessarun::worker {
namespace {

/// Returns whether they were the round's last, which all of a rank's workers get in one letter.
bool take_orders(LocalWorkers& workers, mpi::Mailbox& mailbox) {
  while (!workers.is_winding_up()) {
    const auto message = mailbox.receive();
    if (!message) return false;
    for (farm::Order& order : farm::decode_orders(message->content))
      workers.deliver(std::move(order));
  }
  return true;
}

void serve_round(const Context& context, LocalWorkers& workers, mpi::Mailbox& mailbox) {
  for (bool is_ending = false; !is_ending || workers.is_winding_up();) {
    is_ending = take_orders(workers, mailbox);
    const bool computed = workers.run_slice();

    const farm::Bundle bundle{workers.take_reports(), stop_signal_received()};
    if (!bundle.reports.empty()) {
      const mpi::Stopwatch sending(context.world, &Profile::messages);
      mailbox.flush(farm::most_waiting_bytes);
      mailbox.send(0, farm::encode(bundle));
    } else if (is_ending && workers.is_winding_up()) {
      workers.doorbell().wait(1);
    } else if (!is_ending && !computed) {
      mailbox.wait(never, workers.doorbell());
    }
  }
  mailbox.flush();
}

}  // namespace

void serve_rounds(const Context& context, farm::KernelHost& host, const Interlude& interlude) {
  mpi::Mailbox mailbox(context.world);
  LocalWorkers workers(context, host);
  Bytes announcement;  // Kept for its memory, which the ranks after this one would wait for.
  while (true) {
    context.world.broadcast(announcement);
    const char mark = announcement.back();
    if (mark == farm::farm_closes) return;
    announcement.pop_back();
    if (mark == farm::interlude_follows) {
      interlude(announcement);
    } else {
      host.begin_round(announcement);
      serve_round(context, workers, mailbox);
      host.await_round();
    }
  }
}

}  // namespace tessarun::worker
