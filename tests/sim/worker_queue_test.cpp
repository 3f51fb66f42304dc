#include "master/farm/worker_queue.hpp"

#include <gtest/gtest.h>

#include <set>

#include "common/math/random.hpp"

namespace tessarun::test {
namespace {

TEST(WorkerQueue, AgreesWithAnOrderedSetAfterEveryChange) {
  constexpr int workers = 70;
  KeyedRandom random(17);
  master::WorkerQueue<int> queue(workers);
  std::set<std::pair<int, int>> model;
  for (int change = 0; change < 20'000; ++change) {
    const int worker = model.empty() || change % 3 > 0 ? random.below(workers) : queue.first();
    const auto key = random.below(3) > 0 ? std::optional(random.below(30)) : std::nullopt;
    queue.set(worker, key);
    std::erase_if(model, [&](const auto& entry) { return entry.second == worker; });
    if (key) model.emplace(*key, worker);
    ASSERT_EQ(queue.size(), model.size());
    if (model.empty()) continue;
    ASSERT_EQ(queue.first(), model.begin()->second);
  }
}

}  // namespace
}  // namespace tessarun::test
