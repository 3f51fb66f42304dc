#include "worker/pull_loop.hpp"

#include "common/base/clock.hpp"
#include "common/base/signals.hpp"
#include "common/mpi/mailbox.hpp"
#include "worker/team.hpp"

namespace tessarun::worker {
namespace {

/// Returns whether they were the round's last, which all of a rank's workers get in one letter.
bool take_orders(Team& team, mpi::Mailbox& mailbox) {
  while (!team.is_winding_up()) {
    const auto letter = mailbox.receive();
    if (!letter) return false;
    for (farm::Order& order : farm::decode_orders(letter->content)) team.deliver(std::move(order));
  }
  return true;
}

void serve_round(const Context& context, Team& team, mpi::Mailbox& mailbox) {
  for (bool is_ending = false; !is_ending || team.is_winding_up();) {
    is_ending = take_orders(team, mailbox);
    const bool computed = team.run_slice();

    const farm::Bundle bundle{team.take_reports(), stop_signal_received()};
    if (!bundle.reports.empty()) {
      const mpi::Stopwatch sending(context.world, &Timesheet::messages);
      mailbox.flush(farm::most_waiting_bytes);
      mailbox.send(0, farm::encode(bundle));
    } else if (is_ending && team.is_winding_up()) {
      team.doorbell().wait(1);
    } else if (!is_ending && !computed) {
      mailbox.wait(never, team.doorbell());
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
    if (announcement.back() == farm::farm_closes) return;
    announcement.pop_back();
    host.begin_round(std::move(announcement));
    serve_round(context, team, mailbox);
  }
}

}  // namespace tessarun::worker
