#include <fmt/core.h>
#include <gmock/gmock.h>

#include "common/farm/typed_host.hpp"
#include "sim/fake_network.hpp"
#include "support/range_kernel.hpp"

namespace tessarun::test {
namespace {

using master::Policy;
using master::Schedule;
using master::SplitWhen;
using Task = RangeKernel::Task;
using Result = RangeKernel::Result;
using testing::ElementsAre;

constexpr std::uint64_t factor = 3;

Result whole(std::uint64_t units) { return RangeKernel::expected(units, factor, 0); }

/// A farm on a fake network.
struct Simulation {
  using Watch = std::function<void(master::Scheduler&)>;

  Simulation(int workers, Policy chosen, std::uint64_t seed)
      : network(host, workers, seed), policy(chosen) {
    stats.workers.resize(workers);
  }

  /// Adds to `result`, and returns the tasks that are left.
  std::vector<Task> run(const std::vector<Task>& tasks, const Watch& watch = {},
                        std::vector<farm::WorkerId> preferred = {}) {
    preferred.resize(tasks.size(), farm::any_worker);
    std::vector<master::Scheduler::Entry> entries;
    entries.reserve(tasks.size());
    for (const Task& task : tasks)
      entries.push_back({host.state_of(task), preferred[entries.size()]});
    const auto merge = [this](Bytes part) {
      RangeKernel::merge(result, from_bytes<Result>(std::move(part)));
    };
    master::Scheduler scheduler(policy, std::move(entries), merge, stats);
    network.run(scheduler, [&] {
      if (watch) watch(scheduler);
    });
    EXPECT_EQ(network.loose_ends(), 0U);
    EXPECT_TRUE(scheduler.take_orders().empty());
    return tasks_in(scheduler);
  }

  static std::vector<Task> tasks_in(const master::Scheduler& scheduler) {
    std::vector<Task> tasks;
    for (const auto& [id, task] : scheduler.ledger().tasks())
      tasks.push_back(from_bytes<Task>(task.bytes));
    return tasks;
  }

  farm::TypedHost<RangeKernel> host{factor, Isa::portable};
  FakeNetwork network;
  Policy policy;
  master::FarmStats stats;
  Result result;
};

Policy random_policy(KeyedRandom& random) {
  constexpr std::array schedules{Schedule::fixed_blocks, Schedule::on_demand, Schedule::split,
                                 Schedule::split};
  return {schedules[random.below(4)], random.below(2) == 0 ? SplitWhen::idle : SplitWhen::low,
          std::array{0, 0, 1, 2, 7, 1000}[random.below(6)],
          std::array{0, 0, 1, 2, 8}[random.below(5)]};
}

TEST(SimulatedFarm, CountsEachUnitOnceWhateverTheTiming) {
  int crossings = 0;
  for (const int workers : {1, 2, 3, 5, 17, 64, 300}) {
    for (std::uint64_t seed = 0; seed < (workers < 64 ? 200 : 25); ++seed) {
      SCOPED_TRACE(fmt::format("workers={} seed={}", workers, seed));
      KeyedRandom random(seed, {1});
      const Policy policy = random_policy(random);
      const std::uint64_t units = 100 + random.below(20 * workers);
      Simulation farm(workers, policy, seed);

      ASSERT_TRUE(farm.run(RangeKernel::tasks(units, 1 + random.below(100))).empty());

      ASSERT_EQ(farm.result, whole(units));
      ASSERT_TRUE(policy.schedule == Schedule::split || farm.stats.splits + farm.stats.steals == 0);
      crossings += farm.network.seen().splits_of_finished_work;
    }
  }
  EXPECT_GT(crossings, 100) << "splits must cross completions for this test to mean much";
}

TEST(SimulatedFarm, EndsAtOnceWithNoTasks) {
  for (const int workers : {1, 2, 300}) {
    Simulation farm(workers, {}, 1);
    EXPECT_TRUE(farm.run({}).empty());
    EXPECT_TRUE(farm.result.empty());
  }
}

TEST(SimulatedFarm, SpreadsOneTaskOverAllWorkers) {
  for (const SplitWhen when : {SplitWhen::idle, SplitWhen::low}) {
    Simulation farm(40, {Schedule::split, when}, 1);
    farm.run({{0, 20'000}});
    EXPECT_EQ(farm.result, whole(20'000));
    for (const auto& worker : farm.stats.workers) EXPECT_GT(worker.tasks, 0U);
  }
}

TEST(SimulatedFarm, SplitsAheadOfTimeOnlyWhenAskedTo) {
  const auto splits_while_all_are_busy = [](SplitWhen when) {
    Simulation farm(8, {Schedule::split, when}, 1);
    farm.run(RangeKernel::tasks(800'000, 8), [&](master::Scheduler& scheduler) {
      if (farm.result.size() > 3000) scheduler.cancel();
    });
    return farm.stats.splits;
  };
  EXPECT_EQ(splits_while_all_are_busy(SplitWhen::idle), 0U);
  EXPECT_GT(splits_while_all_are_busy(SplitWhen::low), 0U);
}

TEST(SimulatedFarm, AsksForNoMoreSplitsThanThereAreIdleWorkers) {
  Simulation farm(100, {}, 1);
  farm.run(RangeKernel::tasks(9'900'000, 99), [&](master::Scheduler& scheduler) {
    if (farm.result.size() > 20'000) scheduler.cancel();
  });
  EXPECT_EQ(farm.network.seen().most_splits_in_flight, 1);
}

TEST(SimulatedFarm, TheLedgerHoldsEachUnitOnceAfterEveryEvent) {
  constexpr std::uint64_t units = 150;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    SCOPED_TRACE(fmt::format("seed={}", seed));
    KeyedRandom random(seed, {2});
    Simulation farm(1 + random.below(9), random_policy(random), seed);
    farm.run(RangeKernel::tasks(units, 1 + random.below(12)), [&](master::Scheduler& scheduler) {
      std::vector<int> times(units);
      for (const auto& [unit, value] : farm.result) ++times[unit];
      for (auto [unit, end] : Simulation::tasks_in(scheduler)) {
        while (unit < end) ++times[unit++];
      }
      ASSERT_EQ(times, std::vector(units, 1));
    });
  }
}

TEST(SimulatedFarm, RestartsFromTheLedgerOfAnyMomentOnOtherWorkers) {
  constexpr std::uint64_t units = 60;
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    SCOPED_TRACE(fmt::format("seed={}", seed));
    KeyedRandom random(seed, {3});
    Simulation first(1 + random.below(6), random_policy(random), seed);
    first.run(RangeKernel::tasks(units, 1 + random.below(8)), [&](master::Scheduler& scheduler) {
      Simulation second(1 + random.below(6), random_policy(random), random.next());
      second.result = first.result;
      second.run(Simulation::tasks_in(scheduler));
      ASSERT_EQ(second.result, whole(units));
    });
  }
}

TEST(SimulatedFarm, TheSameWorkersContinueACancelledRound) {
  constexpr std::uint64_t units = 2000;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    SCOPED_TRACE(fmt::format("seed={}", seed));
    KeyedRandom random(seed, {4});
    Simulation farm(1 + random.below(10), random_policy(random), seed);
    int rounds = 0;
    for (auto tasks = RangeKernel::tasks(units, 5); !tasks.empty(); ++rounds) {
      int events_left = 1 + random.below(300);
      tasks = farm.run(tasks, [&](master::Scheduler& scheduler) {
        if (--events_left == 0) scheduler.cancel();
      });
    }
    ASSERT_GT(rounds, 1);
    ASSERT_EQ(farm.result, whole(units));
  }
}

TEST(SimulatedFarm, TheStaticScheduleGivesContiguousBlocks) {
  Simulation farm(3, {Schedule::fixed_blocks}, 1);
  farm.run(RangeKernel::tasks(70, 7));
  EXPECT_THAT(farm.network.seen().granted,
              ElementsAre(ElementsAre(0, 1, 2), ElementsAre(3, 4), ElementsAre(5, 6)));
}

TEST(SimulatedFarm, ATaskStartsOnItsPreferredWorker) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Simulation farm(4, {}, seed);
    farm.run(RangeKernel::tasks(400, 4), {}, {2, 0, 3, 1});
    std::vector<farm::TaskId> first_tasks;
    for (const auto& tasks : farm.network.seen().granted) first_tasks.push_back(tasks.at(0));
    EXPECT_THAT(first_tasks, ElementsAre(1, 3, 0, 2));
    EXPECT_EQ(farm.result, whole(400));
  }
}

}  // namespace
}  // namespace tessarun::test
