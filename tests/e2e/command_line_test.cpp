#include <gmock/gmock.h>

#include "common/io/files.hpp"
#include "e2e/program.hpp"

namespace tessarun::test {
namespace {

using testing::HasSubstr;

const Words solve{"puzzle", "solve", small_puzzle};

TEST(CommandLine, HelpAndVersionPrintOnceWithoutStartingMpi) {
  // With these values, the MPI_Init of Open MPI and of MPICH would fail.
  const Words broken_mpi{"OMPI_MCA_pml=missing", "MPIR_CVAR_NOLOCAL=neither", TESSARUN_PROGRAM};
  const Finished version = Running(broken_mpi + Words{"--version"}, 3, "env").wait();
  EXPECT_EQ(version.exit_code, 0);
  EXPECT_THAT(version.out, testing::MatchesRegex("tessarun [0-9.]+ \\([a-z0-9]+\\)\n"));
  EXPECT_NE(Running(broken_mpi + solve, 3, "env").wait().exit_code, 0);
  EXPECT_EQ(Running(broken_mpi + solve, alone, "env").wait().exit_code, 0);

  EXPECT_THAT(run({"--help"}).out, HasSubstr("Examples:"));
  EXPECT_THAT(run({"puzzle", "solve", "-h"}).out, HasSubstr("--cut-level N"));
}

TEST(CommandLine, HelpOffersCheckpointsOnlyWhereTheyAreSaved) {
  EXPECT_THAT(run({"puzzle", "solve", "-h"}).out, HasSubstr("--checkpoint-every"));
  EXPECT_THAT(run({"puzzle", "estimate", "-h"}).out, testing::Not(HasSubstr("--checkpoint")));
}

TEST(CommandLine, TheRunRecordHasTheDocumentedFields) {
  const auto record = record_of(solve + Words{"--threads", "2", "--isa", "portable"}, 3);
  EXPECT_EQ(record["schema"], 1);
  EXPECT_EQ(record["command"], "puzzle solve");
  EXPECT_EQ(record["status"], "complete");
  EXPECT_EQ(record["resumed"], false);
  EXPECT_GE(record["seconds"]["total"], record["seconds"]["compute"]);
  EXPECT_EQ(record["provenance"]["isa"], "portable");
  EXPECT_EQ(record["provenance"]["options"]["threads"], "2");
  ASSERT_EQ(record["ranks"].size(), 3U);
  int tasks = 0;
  for (const auto& rank : record["ranks"]) {
    EXPECT_EQ(rank["threads"], 2);
    EXPECT_TRUE(rank["host"].is_string() && rank["busy_seconds"].is_number());
    tasks += rank["tasks"].get<int>();
  }
  EXPECT_EQ(record["work"]["tasks"], tasks);
}

TEST(CommandLine, MistakesAreNamedOnce) {
  expect_refusal({}, "a command is needed");
  expect_refusal({"puzzle", "slove"}, "'slove' is no command; did you mean `puzzle solve`?", 3);
  expect_refusal({"lief", "run"}, "did you mean `life`?");
  expect_refusal({"census"}, "did you mean `life census`?");
  expect_refusal({"study", "xyz"}, "study has run, report");
  expect_refusal({"life", "run", "--generatoins=5"}, "did you mean --generations?");
  expect_refusal({"puzzle", "solve"}, "'file' is missing");
  expect_refusal({"puzzle", "solve", "absent.txt"}, "absent.txt: cannot read it", 3);
  expect_refusal(solve + Words{"--solutions", "/dev/stdout"}, "the summary or the log goes there");
  expect_refusal(solve + Words{"--bogus"}, "--bogus");
  expect_refusal(solve + Words{"--threads", "0"}, "--threads cannot be '0'");
  expect_refusal(solve + Words{"--time-limit", "soon"}, "--time-limit cannot be 'soon'");
  expect_refusal(solve + Words{"--schedule", "x"}, "one of static, on-demand, split");
  expect_refusal(solve + Words{"--solutions", "/absent/out"}, "/absent/out: cannot write it");
}

TEST(CommandLine, AnOutputNeverReplacesAnInput) {
  const Scratch scratch;
  const std::string copy = scratch.file("pieces.txt", read_file(small_puzzle));
  expect_refusal({"puzzle", "solve", copy, "--solutions", scratch.path("./pieces.txt")},
                 "for both");
  EXPECT_EQ(read_file(copy), read_file(small_puzzle));
}

TEST(CommandLine, AFailedOutputStillLeavesTheResult) {
  EXPECT_EQ(record_of(solve + Words{"--solutions", "/dev/full"}, alone, 1)["result"]["solutions"],
            503);
}

TEST(Config, HoldsAnyFlagWithPathsRelativeToItAndTheCommandLineWins) {
  const Scratch scratch;
  static_cast<void>(scratch.file("case/pieces.txt", read_file(small_puzzle)));
  const std::string config = scratch.file(
      "case/job.toml",
      "\xEF\xBB\xBF# A job\r\nfile = 'pieces.txt'\r\nthreads = 3\r\nisa = \"avx512\"\r\n"
      "max_solutions = 2\r\nsolutions = 'out.jsonl'\r\ntime-limit = 01:30:00\r\n");
  const auto record = record_of({"puzzle", "solve", "--config", config, "--isa", "Portable"});
  EXPECT_EQ(record["ranks"][0]["threads"], 3);
  EXPECT_EQ(record["provenance"]["isa"], "portable");
  EXPECT_EQ(std::ranges::count(read_file(scratch.path("case/out.jsonl")), '\n'), 2);
}

TEST(Config, MistakesGiveTheLine) {
  const Scratch scratch;
  for (const auto& [text, cause] : std::map<std::string, std::string>{
           {"\nthread = 2", "job.toml:2: 'thread' is no setting"},
           {"threads = 'many'", "job.toml:1: threads cannot be 'many'"},
           {"schedule = split", "job.toml:1: not valid TOML"},
           {"[puzzle]\nseed = 1", "job.toml:1: 'puzzle' is not a single value"}}) {
    expect_refusal(solve + Words{"--config", scratch.file("job.toml", text)}, cause);
  }
}

}  // namespace
}  // namespace tessarun::test
