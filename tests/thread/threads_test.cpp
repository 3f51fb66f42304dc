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

}  // namespace
}  // namespace tessarun::test
