#include "master/launch/worker_map.hpp"

#include <gmock/gmock.h>

#include "master/launch/checks.hpp"
#include "support/scratch.hpp"

namespace tessarun::test {
namespace {

using testing::ElementsAre;

Machine on(const std::string& host, std::vector<int> cpus, int allowance = 0) {
  return {.host = host,
          .cpus = std::move(cpus),
          .host_cpus = 8,
          .cpu_allowance = allowance,
          .best_isa = Isa::avx2};
}

TEST(CpuMakers, AreListedOnce) {
  EXPECT_EQ(cpu_makers({{.cpu_maker = "B"}, {.cpu_maker = "A"}, {.cpu_maker = "B"}}), "A and B");
}

TEST(WorkerMap, RanksShareTheCpusOfTheirHost) {
  const Machine unbound = on("a", {0, 1, 2, 3, 4, 5});
  EXPECT_THAT(default_thread_counts({unbound}), ElementsAre(6));
  EXPECT_THAT(default_thread_counts({unbound, unbound, unbound, on("b", {0, 1, 2})}),
              ElementsAre(2, 2, 2, 3));
  EXPECT_THAT(default_thread_counts({on("a", {0}), on("a", {0}), on("a", {1, 2})}),
              ElementsAre(1, 1, 2));
  EXPECT_THAT(default_thread_counts({on("a", {0, 1, 2, 3}, 2)}), ElementsAre(2));
}

TEST(WorkerMap, ADedicatedMasterLeavesItsCoresToTheOthers) {
  const Machine unbound = on("a", {0, 1, 2, 3});
  const farm::WorkerMap worker_map =
      master::make_worker_map({unbound, unbound, unbound}, 0, master::MasterRole::dedicated);
  EXPECT_FALSE(worker_map.master_computes);
  EXPECT_THAT(worker_map.first_worker, ElementsAre(0, 0, 2, 4));
  EXPECT_EQ(worker_map.rank_of(0), 1);
  EXPECT_EQ(worker_map.rank_of(2), 2);
}

TEST(WorkerMap, InALargeJobTheMainThreadOfRankZeroOnlySchedules) {
  const farm::WorkerMap worker_map =
      master::make_worker_map(std::vector<Machine>(100), 4, master::MasterRole::scheduler);
  EXPECT_FALSE(worker_map.master_computes);
  EXPECT_EQ(worker_map.workers_on(0), 3);
  EXPECT_EQ(
      master::make_worker_map(std::vector<Machine>(100), 4, master::MasterRole::peer).workers_on(0),
      4);
}

TEST(WorkerMap, ThreadsThatAreBoundToTooFewCoresGetAWarning) {
  const auto warning = [](const std::vector<Machine>& ranks, int threads) {
    return master::pinning_warning(
        ranks, master::make_worker_map(ranks, threads, master::MasterRole::peer));
  };
  EXPECT_THAT(
      warning({on("a", {0, 1, 2, 3}), on("b", {5})}, 4),
      testing::Optional(testing::HasSubstr("rank 1 on b has 4 threads but is pinned to 1 core")));
  EXPECT_EQ(warning({on("a", {0})}, 0), std::nullopt);
  EXPECT_EQ(warning({on("a", {0, 1, 2, 3, 4, 5, 6, 7})}, 16), std::nullopt);
}

TEST(WorkerMap, AnInstructionSetThatARankLacksIsRefused) {
  const std::vector<Machine> ranks{on("login", {0})};
  EXPECT_NO_THROW(master::require_isa(ranks, Isa::avx2));
  EXPECT_THAT([&] { master::require_isa(ranks, Isa::avx512); }, is_refused_with("rank 0 on login"));
}

}  // namespace
}  // namespace tessarun::test
