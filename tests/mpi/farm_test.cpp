#include "master/farm/farm.hpp"

#include <gtest/gtest.h>

#include "master/launch/worker_map.hpp"
#include "mpi/world.hpp"
#include "support/range_kernel.hpp"
#include "worker/serve.hpp"

namespace tessarun::test {
namespace {

using master::Ending;
using master::MasterRole;
using master::Schedule;
using RangeFarm = master::Farm<RangeKernel>;

constexpr std::uint64_t factor = 7;

struct Setting {
  int threads = 1;
  MasterRole role = MasterRole::scheduler;
  master::Policy policy{};
};

/// Runs `use` on rank 0 while the other ranks serve.
void with_farm(const Setting& setting, const std::function<void(RangeFarm&)>& use) {
  const worker::Context context{
      world(),
      master::make_worker_map(std::vector<Machine>(world().size()), setting.threads, setting.role)};
  if (world().rank() != 0) return worker::serve<RangeKernel>(context);
  RangeFarm farm(context, factor, setting.policy);
  use(farm);
}

TEST(Farm, EachRoundSeesItsOwnDataOnAnyThreadsAndSchedule) {
  for (const Schedule schedule : {Schedule::fixed_blocks, Schedule::on_demand, Schedule::split}) {
    for (const Setting& setting : {Setting{1, MasterRole::scheduler, {schedule}},
                                   Setting{3, MasterRole::scheduler, {schedule}},
                                   Setting{2, MasterRole::dedicated, {schedule}}}) {
      with_farm(setting, [](RangeFarm& farm) {
        for (const std::uint64_t tasks : {1, 0, 500, 3}) {
          const std::uint64_t units = tasks == 0 ? 0 : 20'000;
          const auto outcome = farm.run(1000 + tasks, RangeKernel::tasks(units, tasks));
          EXPECT_EQ(outcome.ending, Ending::complete);
          EXPECT_TRUE(outcome.result == RangeKernel::expected(units, factor, 1000 + tasks));
        }
      });
    }
  }
}

TEST(Farm, AChoreThatPollsKeepsTheOtherWorkersFed) {
  if (world().size() == 1) GTEST_SKIP();
  with_farm({1, MasterRole::dedicated}, [](RangeFarm& farm) {
    std::vector<RangeKernel::Task> tasks = RangeKernel::tasks(20'000, 200);
    const auto next_task = [&]() -> std::optional<RangeKernel::Task> {
      if (tasks.empty()) return std::nullopt;
      const RangeKernel::Task task = tasks.back();
      tasks.pop_back();
      return task;
    };
    // It would never end if its polls handed out nothing.
    const auto chore = [&](const RangeKernel::Result& /*so_far*/,
                           const master::Dispatcher::Poll& poll) {
      while (!tasks.empty()) poll();
      return false;
    };
    const auto outcome = farm.run(
        3, {},
        {.next_task = next_task, .chore = chore, .policy = master::Policy{.tasks_in_flight = 2}});
    EXPECT_EQ(outcome.ending, Ending::complete);
    EXPECT_TRUE(outcome.result == RangeKernel::expected(20'000, factor, 3));
  });
}

TEST(Farm, AChoreThatIsDoneSeesWhatArrivesLater) {
  with_farm({1, MasterRole::scheduler}, [](RangeFarm& farm) {
    bool has_seen_any = false;
    const auto chore = [&](const RangeKernel::Result& so_far, const master::Dispatcher::Poll&) {
      has_seen_any |= !so_far.empty();
      return false;
    };
    // More than one poll can hand out.
    farm.run(3, RangeKernel::tasks(20'000, 2000),
             {.chore = chore, .policy = master::Policy{.tasks_in_flight = 2}});
    EXPECT_TRUE(has_seen_any);
  });
}

TEST(Farm, PreferredWorkersRunTheirTasks) {
  with_farm({2, MasterRole::scheduler, {Schedule::on_demand}}, [](RangeFarm& farm) {
    const int last = 2 * world().size() - 1;
    farm.run(0, RangeKernel::tasks(50, 5), {.preferred_workers = {last, last, 0, last, last}});
    EXPECT_EQ(farm.stats().workers[0].tasks, 1U);
    EXPECT_EQ(farm.stats().workers[last].tasks, 4U);
  });
}

TEST(Farm, ACancelledRunLeavesExactlyWhatIsNotDone) {
  constexpr std::uint64_t endless = std::uint64_t{1} << 50;
  with_farm({}, [&](RangeFarm& farm) {
    const auto outcome =
        farm.run(0, {{0, endless}},
                 {.watch = [](const RangeFarm::Snapshot& now) { return now.result().empty(); }});
    EXPECT_EQ(outcome.ending, Ending::cancelled);
    std::uint64_t units = outcome.result.size();
    for (const auto& [begin, end] : outcome.remaining) {
      units += end - begin;
      EXPECT_EQ(outcome.result.lower_bound(begin), outcome.result.lower_bound(end));
    }
    EXPECT_EQ(units, endless);
  });
}

TEST(Farm, ContinuesFromARunWhoseDeadlineHadPassed) {
  with_farm({}, [](RangeFarm& farm) {
    const auto first = farm.run(5, RangeKernel::tasks(30'000, 4), {.deadline = world().now()});
    EXPECT_EQ(first.ending, Ending::time_limit);
    const auto second = farm.run(5, first.remaining, {.start = first.result});
    EXPECT_TRUE(second.result == RangeKernel::expected(30'000, factor, 5));
  });
}

}  // namespace
}  // namespace tessarun::test
