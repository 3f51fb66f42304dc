// CI also runs these under TSan.
#include <gmock/gmock.h>

#include "e2e/program.hpp"

namespace tessarun::test {
namespace {

using nlohmann::json;

TEST(Threads, ChangeNoResultOrFileWhileTheJobIsSavedAndTraced) {
  for (const Words& job : small_jobs()) {
    SCOPED_TRACE(job[0]);
    const Scratch scratch;
    const json one = record_of(job + Words{"--threads", "1", "--output-dir", scratch.path("one")});
    const json four = record_of(job + Words{"--threads", "4", "--output-dir", scratch.path("four"),
                                            "--checkpoint", scratch.path("c"), "--checkpoint-every",
                                            "0", "--trace", scratch.path("t.json")},
                                1);
    EXPECT_EQ(four["result"], one["result"]);
    EXPECT_FALSE(files_in(scratch.path("four")).empty());
    EXPECT_TRUE(files_in(scratch.path("four")) == files_in(scratch.path("one")));
  }
}

TEST(Threads, ShareTheTilesOrTheNodesOfAPattern) {
  const Words job{"life", "run", "--size", "900x900", "--boundary", "open", "--generations", "200"};
  const json expected = record_of(job + Words{"--engine", "dense", "--threads", "1"})["result"];
  for (const char* engine : {"tiles", "hash"}) {
    EXPECT_EQ(record_of(job + Words{"--engine", engine, "--threads", "4", "--max-memory",
                                    "8M"})["result"],
              expected)
        << engine;
  }
}

}  // namespace
}  // namespace tessarun::test
