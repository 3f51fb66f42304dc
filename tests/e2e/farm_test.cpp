#include <gmock/gmock.h>

#include <csignal>

#include "e2e/program.hpp"

namespace tessarun::test {
namespace {

TEST(QueensExample, FindsTheKnownCountOnAnyRanks) {
  for (const int ranks : {alone, 1, 2, 3, 7}) {
    const Finished finished =
        Running({"queens", "count", "--size", "12", "--json"}, ranks, QUEENS_PROGRAM).wait();
    EXPECT_EQ(finished.record()["result"]["solutions"], 14200) << ranks;  // OEIS A000170.
  }
}

TEST(QueensExample, ResumesAfterAKill) {
  const Scratch scratch;
  const Words job{"queens", "count",        "--size",          "15",
                  "--json", "--checkpoint", scratch.path("c"), "--checkpoint-every",
                  "0.15"};
  const Running first(job + Words{"--threads", "1"}, alone, QUEENS_PROGRAM);
  first.signal_after(scratch.path("c"), SIGKILL);
  ASSERT_EQ(first.wait().exit_code, -SIGKILL);
  const Finished so_far = Running(job + Words{"--time-limit", "0"}, alone, QUEENS_PROGRAM).wait();
  EXPECT_EQ(so_far.exit_code, 75);
  EXPECT_GT(so_far.record()["result"]["solutions"], 1000);

  EXPECT_THAT(Running(job + Words{"--size", "14"}, alone, QUEENS_PROGRAM).wait().errors,
              testing::HasSubstr("--size was 15, and is now 14"));
  const nlohmann::json rest = Running(job, 3, QUEENS_PROGRAM).wait().record();
  EXPECT_EQ(rest["resumed"], true);
  EXPECT_EQ(rest["result"]["solutions"], 2279184);
}

TEST(Failure, AnExceptionOnAnyThreadEndsTheJobAndNamesTheRank) {
  for (const auto& [ranks, worker] : {std::pair{alone, 1}, {3, 0}, {3, 1}, {3, 2}, {3, 5}}) {
    const Words words{"fault", "throw", "--threads", "2", "--worker", std::to_string(worker)};
    const Finished finished = Running(words, ranks, FAULTY_PROGRAM).wait();
    EXPECT_EQ(finished.exit_code, 1);
    EXPECT_THAT(finished.errors, testing::ContainsRegex("rank " + std::to_string(worker / 2) +
                                                        " on .+ failed: a deliberate fault"));
  }
}

}  // namespace
}  // namespace tessarun::test
