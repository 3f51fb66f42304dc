#include "master/farm/dispatcher.hpp"

#include <algorithm>
#include <exception>
#include <map>
#include <optional>

#include "common/system/signals.hpp"

namespace tessarun::master {
namespace {

constexpr double watch_interval_seconds = 0.05;
constexpr double poll_interval_seconds = 0.0005;
// Orders go out at least this often, however many reports are waiting.
constexpr std::size_t most_messages_between_orders = 64;
constexpr std::size_t most_bytes_between_orders = 1 << 18;
constexpr int most_new_tasks_between_orders = 16;

/// Returns whether it added any.
bool top_up(const Scheduler& scheduler, const std::function<bool()>& add_task) {
  int added = 0;
  while (added < most_new_tasks_between_orders && scheduler.lacks_tasks() && add_task()) ++added;
  return added > 0;
}

}  // namespace

Dispatcher::Dispatcher(const worker::Context& context, const farm::KernelHost& host)
    : context_(context), mailbox_(context.world), workers_(context, host) {}

Dispatcher::~Dispatcher() noexcept(false) {
  if (std::uncaught_exceptions() > 0) return;
  Bytes announcement{farm::farm_closes};
  context_.world.broadcast(announcement);
}

void Dispatcher::broadcast(Bytes& bytes, char mark) {
  if (context_.world.size() == 1) return;
  bytes_sent_ += bytes.size() * (context_.world.size() - 1);
  bytes.push_back(mark);
  context_.world.broadcast(bytes);
  bytes.pop_back();
}

void Dispatcher::announce(Bytes& round) { broadcast(round, farm::round_follows); }

void Dispatcher::call_interlude(Bytes order) { broadcast(order, farm::interlude_follows); }

Ending Dispatcher::run(Scheduler& scheduler, double deadline, const Hooks& hooks) {
  Round round{scheduler, hooks, deadline, context_.world.now() + watch_interval_seconds};
  const Poll poll = [&] { return poll_during_chore(round); };
  for (bool has_chore = true;;) {
    const bool was_busy = schedule(round);
    if (is_over(round)) break;
    // Workers that wait for their first tasks come before the chore.
    const bool is_behind = was_busy && scheduler.has_idle_workers();
    has_chore = hooks.chore && (has_chore || was_busy) && !round.early_ending &&
                (is_behind || hooks.chore(poll));
    if (!workers_.run_slice() && !has_chore && !was_busy && !is_over(round)) {
      mailbox_.wait(round.early_ending ? never : std::min(deadline, round.next_watch),
                    workers_.doorbell());
    }
  }
  mailbox_.flush();
  const bool may_have_more = hooks.add_task && round.early_ending;
  return scheduler.ledger().tasks().empty() && !may_have_more ? Ending::complete
                                                              : round.early_ending.value();
}

bool Dispatcher::is_over(const Round& round) const {
  return round.scheduler.is_over() && !workers_.is_winding_up();
}

bool Dispatcher::schedule(Round& round) {
  const bool heard = collect_reports(round.scheduler);
  if (is_over(round)) return true;
  if (!round.early_ending) round.early_ending = reason_to_stop(round);
  if (round.early_ending) round.scheduler.cancel();
  const bool has_added = round.hooks.add_task && top_up(round.scheduler, round.hooks.add_task);
  send(round.scheduler.take_orders(has_added));
  return heard || has_added;
}

bool Dispatcher::poll_during_chore(Round& round) {
  if (steady_seconds() >= round.next_poll) {
    while (schedule(round) && !is_over(round) && round.scheduler.has_idle_workers()) {
    }
    round.next_poll = steady_seconds() + poll_interval_seconds;
  }
  return !round.scheduler.has_idle_workers();
}

std::optional<Ending> Dispatcher::reason_to_stop(Round& round) const {
  const double now = context_.world.now();
  if (other_rank_signalled_ || stop_signal_received()) return Ending::signal;
  if (now >= round.deadline) return Ending::time_limit;
  if (now < round.next_watch) return std::nullopt;
  if (!round.hooks.carry_on()) return Ending::cancelled;
  round.next_watch = context_.world.now() + watch_interval_seconds;
  return std::nullopt;
}

bool Dispatcher::collect_reports(Scheduler& scheduler) {
  bool heard = false;
  const auto apply = [&](std::vector<farm::Report> reports) {
    for (farm::Report& report : reports) scheduler.receive(std::move(report));
    heard |= !reports.empty();
  };
  apply(workers_.take_reports());
  // Letters are taken, read, answered and posted in batches, which keeps each step in the caches.
  std::vector<Bytes> letters;
  for (std::size_t bytes = 0;
       letters.size() < most_messages_between_orders && bytes < most_bytes_between_orders;) {
    auto message = mailbox_.receive();
    if (!message) break;
    bytes += letters.emplace_back(std::move(message->content)).size();
  }
  for (const Bytes& letter : letters) {
    bytes_sent_ += letter.size();
    farm::Bundle bundle = farm::decode_bundle(letter);
    other_rank_signalled_ |= bundle.signalled;
    apply(std::move(bundle.reports));
  }
  return heard;
}

void Dispatcher::send(std::vector<farm::Order> orders) {
  std::map<int, std::vector<farm::Order>> by_rank;
  for (farm::Order& order : orders) {
    const int rank = context_.crew.rank_of(order.worker);
    if (rank == 0) {
      workers_.deliver(std::move(order));
    } else {
      by_rank[rank].push_back(std::move(order));
    }
  }
  std::vector<std::pair<int, Bytes>> letters;
  letters.reserve(by_rank.size());
  for (const auto& [rank, its_orders] : by_rank)
    letters.emplace_back(rank, farm::encode(its_orders));
  for (auto& [rank, message] : letters) {
    bytes_sent_ += message.size();
    mailbox_.send(rank, std::move(message));
  }
}

}  // namespace tessarun::master
