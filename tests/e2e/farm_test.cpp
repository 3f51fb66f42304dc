#include <gmock/gmock.h>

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
