#include "sim/fake_network.hpp"

#include <algorithm>
#include <stdexcept>

namespace tessarun::test {

bool FakeNetwork::Peer::is_active() const {
  return !inbound.empty() || !outbound.empty() || worker.has_work() || worker.must_report();
}

FakeNetwork::FakeNetwork(const farm::KernelHost& host, int workers, std::uint64_t seed)
    : random_(seed) {
  for (int id = 0; id < workers; ++id) {
    peers_.push_back({worker::PullWorker(id, host.make_executor())});
    peers_.back().sluggishness = random_.below(4) == 0 ? 1 + random_.below(12) : 1;
  }
  seen_.granted.resize(workers);
}

void FakeNetwork::run(master::Scheduler& scheduler, const std::function<void()>& after_event) {
  constexpr int most_turns = 50'000'000;
  splits_in_flight_ = 0;
  post_orders(scheduler);
  for (int turn = 0; !scheduler.is_over() || loose_ends() > 0; ++turn) {
    if (turn == most_turns) throw std::runtime_error("the round does not end");
    Peer& peer = peers_[random_.below(static_cast<int>(peers_.size()))];
    if (take_turn(peer, scheduler)) {
      if (after_event && !scheduler.is_over()) after_event();
      // The master may hear several reports before it answers any.
      if (random_.below(3) == 0) post_orders(scheduler);
    } else if (std::ranges::none_of(peers_, &Peer::is_active)) {
      post_orders(scheduler);
      if (scheduler.is_over() && std::ranges::none_of(peers_, &Peer::is_active)) return;
      if (loose_ends() == 0) throw std::runtime_error("all wait, and no message is on its way");
    }
  }
}

std::size_t FakeNetwork::loose_ends() const {
  return std::ranges::count_if(
      peers_, [](const Peer& peer) { return peer.is_active() || peer.worker.has_news(); });
}

void FakeNetwork::post_orders(master::Scheduler& scheduler) {
  // All goes through the bytes that real ranks exchange.
  for (farm::Order& order : farm::decode_orders(farm::encode(scheduler.take_orders()))) {
    for (const auto& task : order.tasks) seen_.granted[order.worker].push_back(task.id);
    if (order.kind == farm::Order::Kind::split) ++splits_in_flight_;
    peers_[order.worker].inbound.push_back(std::move(order));
  }
  seen_.most_splits_in_flight = std::max(seen_.most_splits_in_flight, splits_in_flight_);
}

bool FakeNetwork::take_turn(Peer& peer, master::Scheduler& scheduler) {
  if (random_.below(peer.sluggishness) != 0) return false;
  const int action = random_.below(4);
  if (action == 0 && !peer.inbound.empty()) {
    if (peer.inbound.front().kind == farm::Order::Kind::split && !peer.worker.has_work()) {
      ++seen_.splits_of_finished_work;
    }
    peer.worker.receive(std::move(peer.inbound.front()));
    peer.inbound.pop_front();
  } else if (action == 1 && !peer.outbound.empty()) {
    if (scheduler.is_over()) throw std::runtime_error("a report comes after the round");
    if (peer.outbound.front().answers_split) --splits_in_flight_;
    scheduler.receive(
        farm::decode_bundle(farm::encode(farm::Bundle{.reports = {peer.outbound.front()}}))
            .reports.at(0));
    peer.outbound.pop_front();
  } else if (action == 2 && peer.worker.has_work() && !peer.worker.must_report()) {
    peer.worker.advance(1 + random_.below(6));
  } else if (action == 3 &&
             (peer.worker.must_report() || (peer.worker.has_news() && random_.below(4) == 0))) {
    farm::Report report = peer.worker.report();
    if (!report.is_awaited && !report.result.empty())
      throw std::runtime_error("a result is dropped");
    if (report.is_awaited) peer.outbound.push_back(std::move(report));
  } else {
    return false;
  }
  return true;
}

}  // namespace tessarun::test
