#include "common/system/threads.hpp"

#include <gmock/gmock.h>

namespace tessarun::test {
namespace {

TEST(SharedLoops, CollectInOrderOnAnyThreads) {
  std::vector<std::size_t> expected{99};
  for (std::size_t number = 0; number < 20'000; number += 7) expected.push_back(number);
  for (const int count : {1, 4}) {
    std::vector<std::size_t> found{99};
    Threads::make(Threading::threads, count)->collect(20'000, found, [](std::size_t at, auto& to) {
      if (at % 7 == 0) to.push_back(at);
    });
    EXPECT_EQ(found, expected);
  }
}

TEST(SharedLoops, TheCallerWorksAloneForAsLongAsItsPollSays) {
  const auto threads = Threads::make(Threading::threads, 3);
  std::vector<int> threads_by_job(40, -1);
  int polls = 0;
  const auto run = [&] { threads->run(40, [&](int job, int by) { threads_by_job[job] = by; }); };
  {
    const Threads::Interleaved interleaved(*threads, [&] { return ++polls < 25; });
    run();
  }
  EXPECT_THAT(std::vector(threads_by_job.begin(), threads_by_job.begin() + 25), testing::Each(0));
  EXPECT_THAT(threads_by_job, testing::Each(testing::Ge(0)));
  run();
  EXPECT_EQ(polls, 25);
}

}  // namespace
}  // namespace tessarun::test
