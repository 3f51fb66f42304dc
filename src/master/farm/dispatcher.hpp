#pragma once

#include <functional>
#include <optional>

#include "common/mpi/mailbox.hpp"
#include "common/system/clock.hpp"
#include "master/app/ending.hpp"
#include "master/farm/scheduler.hpp"
#include "worker/local_workers.hpp"

namespace tessarun::master {

/// Connects a Scheduler to the workers, on this rank and the others, and computes between polls.
/// The other ranks must be in worker::serve_rounds() for as long as it lives.
class Dispatcher {
 public:
  Dispatcher(const worker::Context& context, const farm::KernelHost& host);
  Dispatcher(const Dispatcher&) = delete;
  Dispatcher& operator=(const Dispatcher&) = delete;
  /// Collective: releases the other ranks, unless an exception is ending the job.
  ~Dispatcher() noexcept(false);

  /// Collective: starts a round on the other ranks. `round` is only borrowed, to spare a copy.
  void announce(Bytes& round);

  /// Sets the workers going on the tasks so far, of which there must be one.
  void give_head_start(Scheduler& scheduler) { send(scheduler.take_orders()); }

  /// Collective, between rounds: the other ranks hand `order` to their worker::Interlude.
  void call_interlude(Bytes order);

  /// Keeps the round going during a chore, and costs little if it is called too often. Returns
  /// whether all workers are busy.
  using Poll = std::function<bool()>;

  struct Hooks {
    /// Called some 20 times a second. Cancels the round by returning false.
    std::function<bool()> carry_on;
    /// Called while the workers lack tasks. Returns whether it had one. May be empty.
    std::function<bool()> add_task;
    /// Called between polls. Once it has returned false, only after reports. May be empty.
    std::function<bool(const Poll&)> chore;
  };

  /// Runs the announced round to its end. `deadline` is a time of mpi::World::now().
  Ending run(Scheduler& scheduler, double deadline, const Hooks& hooks);

  [[nodiscard]] std::uint64_t bytes_sent() const { return bytes_sent_; }

 private:
  struct Round {
    Scheduler& scheduler;
    const Hooks& hooks;
    double deadline;
    double next_watch;
    double next_poll = 0;  ///< By steady_seconds(), whose reading lets no simulated rank run.
    std::optional<Ending> early_ending{};
  };

  void broadcast(Bytes& bytes, char mark);
  [[nodiscard]] bool is_over(const Round& round) const;
  /// Takes reports and gives orders, once. Returns whether there was anything to do.
  bool schedule(Round& round);
  bool poll_during_chore(Round& round);
  /// Asks the hooks only once `next_watch` has come, and then moves it on.
  [[nodiscard]] std::optional<Ending> reason_to_stop(Round& round) const;
  /// Returns whether there were any.
  bool collect_reports(Scheduler& scheduler);
  void send(std::vector<farm::Order> orders);

  const worker::Context& context_;
  mpi::Mailbox mailbox_;
  worker::LocalWorkers workers_;
  std::uint64_t bytes_sent_ = 0;
  bool other_rank_signalled_ = false;
};

}  // namespace tessarun::master
