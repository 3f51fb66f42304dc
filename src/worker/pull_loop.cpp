#include "worker/pull_loop.hpp"

#include <algorithm>

#include "common/base/signals.hpp"
#include "common/mpi/mailbox.hpp"
#include "worker/team.hpp"

namespace tessarun::worker {
namespace {

constexpr double signal_check_seconds = 0.02;

void serve_round(const Context& context, Team& team, mpi::Mailbox& mailbox) {
  std::ptrdiff_t workers_in_round = context.crew.workers_on(context.world.rank());
  bool signal_passed_on = false;
  while (workers_in_round > 0) {
    while (auto letter = mailbox.receive()) {
      for (farm::Order& order : farm::decode_orders(std::move(letter->content))) {
        team.deliver(std::move(order));
      }
    }
    const bool computed = team.run_slice();

    const farm::Bundle bundle{team.take_reports(), !signal_passed_on && stop_signal_received()};
    if (!bundle.reports.empty() || bundle.signalled) {
      mailbox.flush(farm::most_waiting_bytes);
      mailbox.send(0, farm::encode(bundle));
      signal_passed_on |= bundle.signalled;
      workers_in_round -= std::ranges::count(bundle.reports, true, &farm::Report::is_last);
    } else if (!computed) {
      mailbox.wait(context.world.now() + signal_check_seconds, team.doorbell());
    }
  }
  mailbox.flush();
}

}  // namespace

void serve_rounds(const Context& context, farm::KernelHost& host) {
  mpi::Mailbox mailbox(context.world);
  Team team(context, host);
  while (true) {
    Bytes announcement;
    context.world.broadcast(announcement);
    if (announcement.front() == farm::farm_closes) return;
    host.begin_round(announcement.substr(1));
    serve_round(context, team, mailbox);
  }
}

}  // namespace tessarun::worker
