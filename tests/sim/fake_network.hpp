#pragma once

#include <deque>
#include <functional>
#include <vector>

#include "common/math/random.hpp"
#include "master/farm/scheduler.hpp"
#include "worker/pull_worker.hpp"

namespace tessarun::test {

/// Runs the real scheduler and workers with seeded delays. Each pair of peers stays in order.
class FakeNetwork {
 public:
  /// What has happened on the way, so that tests can tell that they met the case they are about.
  struct Seen {
    int splits_of_finished_work = 0;  ///< A split order reached a worker with nothing left.
    int most_splits_in_flight = 0;
    std::vector<std::vector<farm::TaskId>> granted;  ///< By worker.
  };

  FakeNetwork(const farm::KernelHost& host, int workers, std::uint64_t seed);

  /// Runs a round to its end, calling `after_event` after each. Throws if it stalls or never ends.
  void run(master::Scheduler& scheduler, const std::function<void()>& after_event = {});

  /// Messages in flight, and workers with something still to do or say.
  [[nodiscard]] std::size_t loose_ends() const;
  [[nodiscard]] const Seen& seen() const { return seen_; }

 private:
  struct Peer {
    worker::PullWorker worker;
    std::deque<farm::Order> inbound{};
    std::deque<farm::Report> outbound{};
    int sluggishness = 1;  ///< It takes one in so many of its turns.

    [[nodiscard]] bool is_active() const;
  };

  void post_orders(master::Scheduler& scheduler);
  /// Returns whether anything happened.
  bool take_turn(Peer& peer, master::Scheduler& scheduler);

  KeyedRandom random_;
  std::deque<Peer> peers_;
  Seen seen_;
  int splits_in_flight_ = 0;
};

}  // namespace tessarun::test
