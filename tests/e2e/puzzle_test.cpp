#include <gmock/gmock.h>

#include <csignal>

#include "common/io/files.hpp"
#include "e2e/program.hpp"

namespace tessarun::test {
namespace {

using testing::HasSubstr;

// Both counts come from a separate table-driven solver.
const Words solve_6x5{"puzzle", "solve", source_path("tests/data/pieces-6x5.txt")};
constexpr int solutions_6x5 = 503;
const Words solve_7x7{"puzzle", "solve", source_path("configs/puzzle-small.txt")};
constexpr int solutions_7x7 = 23;
const Words solve_large{"puzzle", "solve", source_path("configs/puzzle-large.txt")};

TEST(PuzzleSolve, TheCountAndTheListAreTheSameHoweverItRuns) {
  const Scratch scratch;
  const std::string list = scratch.path("list.jsonl");
  std::set<std::string> lists;
  for (const auto& [ranks, flags] : std::vector<std::pair<int, Words>>{
           {alone, {}},
           {1, {"--kernel", "reference"}},
           {2, {"--dedicated-master", "--seed", "9"}},
           {3, {"--schedule", "static", "--cut-level", "5"}},
           {3, {"--schedule", "on-demand", "--tasks-per-message", "7", "--isa", "portable"}},
           {7, {"--split-when", "low", "--cut-level", "1", "--threads", "2"}}}) {
    const auto record = record_of(solve_6x5 + flags + Words{"--solutions", list}, ranks);
    EXPECT_EQ(record["result"], nlohmann::json({{"solutions", solutions_6x5}}));
    lists.insert(read_file(list));
  }
  ASSERT_EQ(lists.size(), 1U);
  EXPECT_EQ(std::ranges::count(*lists.begin(), '\n'), solutions_6x5);

  record_of(solve_6x5 + Words{"--solutions", list, "--max-solutions", "10"}, 3);
  EXPECT_EQ(std::ranges::count(read_file(list), '\n'), 10);
  EXPECT_TRUE(lists.begin()->starts_with(read_file(list)));
}

TEST(PuzzleSolve, ListsAndDrawsATinyBoard) {
  const Scratch scratch;
  const std::string pieces = scratch.file("p.txt", "0 0 3 1\n0 1 2 0\n2 4 0 0\n3 0 0 4\n");
  record_of({"puzzle", "solve", pieces, "--solutions", scratch.path("list"), "--picture",
             scratch.path("p.svg")});
  EXPECT_EQ(nlohmann::json::parse(read_file(scratch.path("list"))),
            "[[[1,0,3,1,0],[4,0,0,4,3]],[[2,1,2,0,0],[3,4,0,0,2]]]"_json);
  EXPECT_THAT(read_file(scratch.path("p.svg")), HasSubstr("</svg>"));
}

TEST(PuzzleSolve, NoSolutionIsAnAnswerWithAReason) {
  const Scratch scratch;
  const auto record = record_of(
      {"puzzle", "solve", scratch.file("p.txt", "0 0 3 1\n0 1 2 0\n2 4 0 0\n3 0 0 5\n")}, 2);
  EXPECT_EQ(record["result"]["solutions"], 0);
  EXPECT_THAT(record["result"]["reason"], HasSubstr("mistyped"));
}

TEST(PuzzleSolve, ADedicatedMasterRunsNoTask) {
  EXPECT_EQ(record_of(solve_6x5 + Words{"--dedicated-master"}, 3)["ranks"][0]["tasks"], 0);
}

TEST(PuzzleSolve, StoppedRunsOnChangingRanksAddUpToTheWholeSearch) {
  const Scratch scratch;
  const auto whole = record_of(solve_7x7 + Words{"--solutions", scratch.path("whole")});
  const Words in_parts =
      solve_7x7 + Words{"--solutions", scratch.path("parts"), "--checkpoint", scratch.path("ckpt")};
  std::uint64_t nodes = 0;
  for (const int ranks : {3, alone, 2}) {
    const auto part = record_of(in_parts + Words{"--time-limit", "0.03"}, ranks, 75);
    EXPECT_EQ(part["status"], "stopped");
    nodes += part["work"]["nodes"].get<std::uint64_t>();
  }
  const auto last = record_of(in_parts, 2);
  EXPECT_EQ(last["resumed"], true);
  EXPECT_EQ(last["result"]["solutions"], solutions_7x7);
  EXPECT_EQ(nodes + last["work"]["nodes"].get<std::uint64_t>(), whole["work"]["nodes"]);
  EXPECT_EQ(read_file(scratch.path("parts")), read_file(scratch.path("whole")));
  EXPECT_EQ(record_of(in_parts)["result"], last["result"]);
}

TEST(PuzzleSolve, ASignalStopsItWithACheckpoint) {
  for (const auto& [ranks, signal] : {std::pair{alone, SIGINT}, {alone, SIGTERM}, {3, SIGUSR1}}) {
    const Scratch scratch;
    const Words words =
        solve_large + Words{"--checkpoint", scratch.path("ckpt"), "--checkpoint-every", "0"};
    const Running running(words + Words{"--json"}, ranks);
    running.signal_after(scratch.path("ckpt"), signal);
    const Finished finished = running.wait();
    EXPECT_EQ(finished.exit_code, 75);
    EXPECT_EQ(finished.record()["stop_reason"], "signal");
    EXPECT_THAT(finished.errors, HasSubstr("run the same command again"));
  }
}

TEST(PuzzleSolve, ASignalStopsAnEndlessListingAndLeavesTheCount) {
  const Scratch scratch;
  std::string pieces;
  for (int piece = 0; piece < 36; ++piece)
    pieces += piece < 4 ? "0 0 1 1\n" : piece < 20 ? "0 1 1 1\n" : "1 1 1 1\n";
  const Running running(
      {"puzzle", "solve", scratch.file("p.txt", pieces), "--solutions", "/dev/null",
       "--max-solutions", "1000000000000", "--checkpoint", scratch.path("ckpt")},
      alone);
  running.signal_after(scratch.path("ckpt"), SIGTERM);
  const Finished finished = running.wait();
  EXPECT_EQ(finished.exit_code, 75);
  EXPECT_THAT(finished.out, HasSubstr("solutions   11281070133058135194412089606144000000\n"));
}

TEST(PuzzleSolve, AnotherJobsCheckpointIsRefusedAndKept) {
  const Scratch scratch;
  const Words checkpoint{"--checkpoint", scratch.path("ckpt")};
  record_of(solve_6x5 + checkpoint);
  const Bytes saved = read_file(scratch.path("ckpt"));
  expect_refusal(solve_7x7 + checkpoint, "another job's checkpoint", 2);
  EXPECT_EQ(read_file(scratch.path("ckpt")), saved);
}

TEST(PuzzleSolve, ShowsProgress) {
  const Finished finished = run(solve_large + Words{"--progress", "live", "--time-limit", "1.5"});
  EXPECT_THAT(finished.errors,
              testing::ContainsRegex("% done, .* nodes/s, about .* left, solutions so far: "));
}

}  // namespace
}  // namespace tessarun::test
