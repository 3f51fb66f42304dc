// However a job is submitted and interrupted, job.sbatch saves it and brings it back.
#include <gmock/gmock.h>

#include <filesystem>

#include "common/io/files.hpp"
#include "slurm/cluster.hpp"

namespace tessarun::test {
namespace {

class Requeue : public SlurmTest {
 protected:
  /// Returns the job's id once it is computing.
  [[nodiscard]] std::string start(const Words& variables, const Words& options,
                                  const Words& flags = {}) const {
    const Finished submitted = on_head(
        Words{"env"} + variables + Words{"sbatch", "--parsable", "-n", "2", "-o", "log"} + options +
        Words{source_path("slurm/job.sbatch"), "life", "run", "--size", "256x256", "--rule", "B2/S",
              "--generations", "1000000000000"} +
        flags);
    const std::string id = submitted.out.substr(0, submitted.out.find('\n'));
    await_file(scratch.path("tessarun-test-" + id + ".status"));
    return id;
  }

  void expect_back(const std::string& id) const {
    EXPECT_EQ(settled_state(id), "REQUEUED");
    EXPECT_GT(record_of({"checkpoint", "show", checkpoint_of(id)})["result"]["generations_done"],
              0);
  }

  void warn_and_expect_back(const std::string& id, const Words& options = {}) const {
    ASSERT_EQ(on_head(Words{"scancel", "--signal", "USR1", id} + options).exit_code, 0);
    expect_back(id);
  }
};

TEST_F(Requeue, WhateverIsExported) {
  warn_and_expect_back(start({}, {"--export", "TESSARUN,OMPI_MCA_pml"}));
  // With nothing exported, the site.sh beside the script finds the program.
  std::filesystem::copy(source_path("slurm"), scratch.path("slurm"));
  std::filesystem::create_directory_symlink(std::filesystem::path(TESSARUN_PROGRAM).parent_path(),
                                            scratch.path("build"));
  ASSERT_EQ(
      on_head({"sbatch", "--export", "NONE", "-c", "1", "-o", "log", "slurm/hybrid.sbatch", "life",
               "run", "--size", "256x256", "--rule", "B2/S", "--generations", "1000000000000"})
          .exit_code,
      0);
  await_file(scratch.path("tessarun-test-2.status"));
  warn_and_expect_back("2");
}

TEST_F(Requeue, LeavesALogThatTellsTheWholeJobAndNoError) {
  warn_and_expect_back(start({}, {"-N", "2"}));
  const std::string log = read_file(scratch.path("log"));
  EXPECT_THAT(log, testing::ContainsRegex("^[0-9-]{10} [0-9:.]{12} info: tessarun [0-9]"));
  for (const char* part : {"command: tessarun life run --size", "Slurm job 1: 2 ranks on 2 hosts",
                           ": rank 1, on CPUs ", " in all: compute ", "peak memory: "})
    EXPECT_THAT(log, testing::HasSubstr(part));
  EXPECT_THAT(log, testing::Not(testing::HasSubstr("srun: error")));
}

TEST_F(Requeue, WhateverItInherits) {
  warn_and_expect_back(
      start({"SQUEUE_PARTITION=urgent", "SLURM_ARRAY_JOB_ID=9999", "SLURM_ARRAY_TASK_ID=1",
             "SLURM_RESTART_COUNT=100", "SLURM_CPUS_PER_TASK=9"},
            {}));
}

TEST_F(Requeue, AsOneTaskOfAnArrayWithoutTheOthers) {
  const std::string last = start({}, {"--array", "1-2", "-n", "1"});
  await_file(scratch.path("tessarun-test-2.status"));
  ASSERT_EQ(on_head({"scancel", "--signal", "USR1", last + "_2"}).exit_code, 0);
  EXPECT_EQ(settled_state(last + "_2"), "REQUEUED");
  EXPECT_EQ(on_head({"squeue", "--noheader", "--jobs", last + "_1", "--format", "%T"}).out,
            "RUNNING\n");
}

TEST_F(Requeue, WhenTheWarningGoesToTheScript) {
  for (const char* option : {"--batch", "--full"}) warn_and_expect_back(start({}, {}), {option});
}

TEST_F(Requeue, WhenTheControllerDoesNotAnswerAtOnce) {
  const std::string flaky = scratch.file(
      "bin/scontrol",
      "#!/bin/sh\necho >>calls\n"
      "[ $(($(wc -l <calls) % 3)) != 0 ] || exec /usr/bin/env PATH=\"${PATH#*:}\" scontrol \"$@\"\n"
      "[ \"$1\" != requeue ] || [ $(wc -l <calls) -lt 9 ] || exec /usr/bin/env PATH=\"${PATH#*:}\" "
      "scontrol \"$@\"\nexit 1\n");
  std::filesystem::permissions(flaky, std::filesystem::perms::owner_all);
  warn_and_expect_back(start({"PATH=" + scratch.path("bin") + ":/usr/bin:/bin"}, {}));
}

TEST_F(Requeue, WhenItIsPreempted) {
  for (const char* partition : {"grace", "all"}) {
    const std::string id = start({}, {"-p", partition});
    ASSERT_EQ(
        on_head({"sbatch", "--wait", "-p", "urgent", "-N", "4", "--exclusive", "--wrap", "true"})
            .exit_code,
        0);
    expect_back(id);
  }
  EXPECT_THAT(read_file(scratch.path("log")), testing::Not(testing::HasSubstr("to continue, run")));
}

TEST_F(Requeue, WhenRankZeroHangs) {
  const std::string id = start({}, {}, {"--worker-timeout", "2", "--checkpoint-every", "0.1"});
  await_file(checkpoint_of(id));
  ASSERT_EQ(on_head({"sh", "-c",
                     "for p in $(pgrep -x tessarun); do ! grep -qz ^PMIX_RANK=0 /proc/$p/environ "
                     "|| kill -STOP $p; done"})
                .exit_code,
            0);
  expect_back(id);
}

TEST_F(Requeue, NotWhenItIsCancelledButItsLogSaysHowToContinue) {
  const std::string id = start({}, {}, {"--json", "--time-limit", "3"});
  ASSERT_EQ(on_head({"scancel", id}).exit_code, 0);
  ASSERT_EQ(settled_state(id), "CANCELLED");
  const std::string log = read_file(scratch.path("log"));
  const std::size_t command = log.find("sbatch --chdir");
  ASSERT_NE(command, std::string::npos) << log;
  ASSERT_EQ(
      on_head({"bash", "-c", log.substr(command, log.find('\n', command) - command)}).exit_code, 0);
  std::ignore = settled_state("2");
  EXPECT_EQ(last_record("slurm-2.out")["resumed"], true);
  EXPECT_EQ(last_record("slurm-2.out")["ranks"].size(), 2U);
}

}  // namespace
}  // namespace tessarun::test
