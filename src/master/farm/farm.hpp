#pragma once

#include <functional>
#include <vector>

#include "common/farm/typed_host.hpp"
#include "common/mpi/broadcast_stream.hpp"
#include "common/mpi/heartbeat.hpp"
#include "master/farm/dispatcher.hpp"

namespace tessarun::master {

/// Runs a kernel's tasks on all workers. The other ranks run worker::serve<K>() while it lives;
/// construction, run() and destruction are collective.
template <farm::Kernel K>
class Farm {
 public:
  using Task = typename K::Task;
  using Result = typename K::Result;

  /// A consistent state of a run. Running `remaining()` from `result()` completes it.
  class Snapshot {
   public:
    Snapshot(const Result& result, const Ledger& ledger) : result_(result), ledger_(ledger) {}

    [[nodiscard]] const Result& result() const { return result_; }
    [[nodiscard]] bool is_finished() const { return ledger_.tasks().empty(); }
    [[nodiscard]] double remaining_weight() const { return ledger_.weight(); }
    [[nodiscard]] std::vector<Task> remaining() const {
      std::vector<Task> tasks;
      for (const farm::TaskId id : ledger_.ids())
        tasks.push_back(farm::unpack<K, Task>(Bytes(ledger_.tasks().at(id).bytes)));
      return tasks;
    }

   private:
    const Result& result_;
    const Ledger& ledger_;
  };

  using AddTask = std::function<void(Task)>;

  struct Control {
    /// What earlier runs found.
    Result start{};
    /// For each task, the worker that should start it, or farm::any_worker. May be empty.
    std::vector<farm::WorkerId> preferred_workers{};
    /// A time of mpi::World::now().
    double deadline = never;
    /// Called some 20 times a second. Returning false cancels the run. If a rank is
    /// lost, it is called once more before mpi::RankLost leaves run().
    std::function<bool(const Snapshot&)> watch{};
    /// Adds more tasks while the workers start on the first ones. Called once, before any watch.
    std::function<void(const AddTask&)> late_tasks{};
    /// Makes tasks as the workers ask for them, or nothing if it has none just now. The run is
    /// complete once it has none and none is under way.
    std::function<std::optional<Task>()> next_task{};
    /// A step of rank 0's own work, which polls as it goes; a poll may add to the result. Returns
    /// whether any is left before more arrives, though the run does not wait for that.
    std::function<bool(const Result& so_far, const Dispatcher::Poll&)> chore{};
    /// In the place of the farm's.
    std::optional<Policy> policy{};
    /// Sees each part of the result, and may change it, before it is merged.
    std::function<void(Result&)> on_arrival{};
  };

  struct Outcome {
    Ending ending = Ending::complete;
    Result result{};
    std::vector<Task> remaining{};
  };

  /// `meanwhile` is rank 0's own preparation, done while the other ranks make their kernels.
  template <std::convertible_to<typename K::Problem> Problem = typename K::Problem>
  Farm(const worker::Context& context, Problem&& problem, Policy policy = {},
       const std::function<void()>& meanwhile = {})
      : Farm(mpi::Phase(context.world, "distribute"), context, std::forward<Problem>(problem),
             policy, meanwhile) {}

  Outcome run(std::vector<Task> tasks, Control control = {}) requires(!farm::TakesRounds<K>) {
    return run_round({}, std::move(tasks), std::move(control));
  }

  /// `round` reaches every rank's kernel before any of the tasks.
  template <farm::TakesRounds Same = K>
  Outcome run(const typename Same::Round& round, std::vector<Task> tasks, Control control = {}) {
    return run_round(farm::pack<K>(round), std::move(tasks), std::move(control));
  }

  /// Collective, between runs: the other ranks hand `order` to their worker::Interlude.
  void call_interlude(Bytes order) { dispatcher_.call_interlude(std::move(order)); }

  /// Summed over the runs so far.
  [[nodiscard]] const FarmStats& stats() const { return stats_; }

  /// All that has passed between ranks in the runs so far.
  [[nodiscard]] std::uint64_t bytes_sent() const { return dispatcher_.bytes_sent(); }

  /// This rank's, or null; see farm::OnlyForWorkers.
  [[nodiscard]] const K* kernel() const { return host_.kernel(); }

 private:
  template <class Problem>
  Farm(const mpi::Phase& /*distributing*/, const worker::Context& context, Problem&& problem,
       Policy policy, const std::function<void()>& meanwhile)
      : policy_(policy),
        host_(distribute(context, std::forward<Problem>(problem), meanwhile)),
        dispatcher_(context, host_) {
    stats_.workers.resize(context.crew.workers());
  }

  template <class Problem>
  static farm::TypedHost<K> distribute(const worker::Context& context, Problem&& problem,
                                       const std::function<void()>& meanwhile) {
    if (context.world.size() > 1) {
      mpi::BroadcastStream stream(context.world);
      write_archive<typename K::Problem>(stream, problem);
      stream.flush();
    }
    if (meanwhile) meanwhile();
    return {std::forward<Problem>(problem), context.isa, context.crew.workers_on(0) > 0};
  }

  Outcome run_round(Bytes round, std::vector<Task> tasks, Control control) {
    std::vector<Scheduler::Entry> entries;
    entries.reserve(tasks.size());
    control.preferred_workers.resize(tasks.size(), farm::any_worker);
    for (const Task& task : std::exchange(tasks, {})) {
      entries.push_back({host_.state_of(task), control.preferred_workers[entries.size()]});
    }

    Result result = std::move(control.start);
    const auto merge = [&](Bytes bytes) {
      auto part = farm::unpack<K, Result>(std::move(bytes));
      if (control.on_arrival) control.on_arrival(part);
      K::merge(result, std::move(part));
    };
    Scheduler scheduler(control.policy.value_or(policy_), std::move(entries), merge, stats_);
    const Snapshot snapshot(result, scheduler.ledger());
    const auto add_late_tasks = [&] {
      if (const auto make = std::exchange(control.late_tasks, {}))
        make([&](const Task& task) { scheduler.add(host_.state_of(task)); });
    };
    const auto carry_on = [&] { return !control.watch || control.watch(snapshot); };
    std::function<bool()> add_task;
    if (control.next_task)
      add_task = [&] {
        const std::optional<Task> task = control.next_task();
        if (task) scheduler.add(host_.state_of(*task));
        return task.has_value();
      };
    std::function<bool(const Dispatcher::Poll&)> chore;
    if (control.chore) chore = std::bind_front(control.chore, std::cref(result));
    try {
      dispatcher_.announce(round);
      host_.begin_round(round);
      round = Bytes();
      if (!scheduler.ledger().tasks().empty() && control.late_tasks)
        dispatcher_.give_head_start(scheduler);
      add_late_tasks();
      const Ending ending =
          dispatcher_.run(scheduler, control.deadline, {carry_on, add_task, chore});
      return {ending, std::move(result), snapshot.remaining()};
    } catch (const mpi::RankLost&) {
      add_late_tasks();
      carry_on();
      throw;
    }
  }

  Policy policy_;
  farm::TypedHost<K> host_;
  Dispatcher dispatcher_;
  FarmStats stats_;
};

}  // namespace tessarun::master
