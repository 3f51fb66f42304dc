#include "common/io/files.hpp"
#include "slurm/cluster.hpp"

namespace tessarun::test {
namespace {

using SlurmStudy = SlurmTest;
using nlohmann::json;
using testing::HasSubstr;

const Words study{TESSARUN_PROGRAM, "study",    "run", "--json", "--launcher",
                  "slurm",          "--repeat", "1",   "-o",     "a study"};

TEST_F(SlurmStudy, SubmitsItsRunsAndAReportThatFollowsThem) {
  const std::string pattern = scratch.file("$HOME; a.rle", "3o!");
  const Finished submitted =
      on_head(study + Words{"--nodes", "1,4", "--ranks-per-node", "2", "--exclusive",
                            "--sbatch-option=--partition=all", "--", "life", "run", pattern});
  ASSERT_EQ(submitted.exit_code, 0) << submitted.errors;
  const json jobs = submitted.record()["result"];
  EXPECT_EQ(jobs["jobs"].size(), 3U);
  ASSERT_EQ(settled_state(jobs["report_job"]), "COMPLETED");
  EXPECT_THAT(read_file(scratch.path("a study/results.csv")),
              testing::ContainsRegex("\n8,1,4,8,.*complete"));
  EXPECT_THAT(read_file(scratch.path("a study/report.log")), HasSubstr("3 complete, 0 failed"));
}

TEST_F(SlurmStudy, ShowsACancelledJobAsFailedAndSubmitsItAgain) {
  const Words command{"--", "life", "run"};
  const Words held = study + Words{"--sbatch-option=--hold"} + command;
  const json first = on_head(held).record()["result"];
  EXPECT_EQ(on_head(held).record()["result"]["jobs"], first["jobs"]);
  ASSERT_EQ(on_head({"scancel", "--me"}).exit_code, 0);
  const Finished report = on_head({TESSARUN_PROGRAM, "study", "report", "a study"});
  EXPECT_EQ(report.exit_code, 1);
  EXPECT_THAT(report.errors, HasSubstr("ended without a record"));

  const Finished again = on_head(study + Words{"--wait"} + command);
  EXPECT_EQ(again.exit_code, 0) << again.errors;
  EXPECT_EQ(again.record()["result"]["runs"], 1);
}

TEST_F(SlurmStudy, RunsAsStepsOfOneAllocation) {
  const Finished done = on_head({"salloc", "-N",
                                 "2",      "--ntasks-per-node",
                                 "2",      TESSARUN_PROGRAM,
                                 "study",  "run",
                                 "--json", "--launcher",
                                 "srun",   "--repeat",
                                 "1",      "--ranks",
                                 "1,2,4",  "-o",
                                 "s",      "--",
                                 "life",   "run"});
  ASSERT_EQ(done.exit_code, 0) << done.errors;
  const json result = done.record()["result"];
  EXPECT_EQ(result["runs"], 3);
  EXPECT_EQ(result["settings"][2]["nodes"], 2);
}

TEST_F(SlurmStudy, PassesOnWhatSbatchRefuses) {
  const Finished refused =
      on_head(study + Words{"--sbatch-option=--partition=nowhere", "--", "life", "run"});
  EXPECT_EQ(refused.exit_code, 1);
  EXPECT_THAT(refused.errors, HasSubstr("nvalid partition"));
}

}  // namespace
}  // namespace tessarun::test
