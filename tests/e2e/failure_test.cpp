#include <gmock/gmock.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <thread>

#include "common/io/files.hpp"
#include "e2e/program.hpp"

namespace tessarun::test {
namespace {

namespace fs = std::filesystem;
using testing::ContainsRegex;
using testing::HasSubstr;

const Words endless_puzzle{"puzzle",   "solve",     source_path("configs/puzzle-large.txt"),
                           "--kernel", "reference", "--threads",
                           "1"};
const Words endless_life{"life",     "run", "--size",        "512x512",       "--boundary", "torus",
                         "--random", "0.5", "--generations", "1000000000000", "--threads",  "1"};

Finished run_under(const std::string& limit, const Words& job) {
  return Running(Words{"-c", "ulimit " + limit + R"(; exec "$0" "$@")", TESSARUN_PROGRAM} + job,
                 alone, "bash")
      .wait();
}

TEST(ProcessLimits, GiveAMessageAndLeaveNoFile) {
  const Scratch scratch;
  const Finished cut =
      run_under("-f 4", {"life", "run", "--size", "500x500", "-o", scratch.path("end.rle")});
  EXPECT_EQ(cut.exit_code, 1);
  EXPECT_THAT(cut.errors, HasSubstr("end.rle: cannot write it"));
  EXPECT_TRUE(fs::is_empty(scratch.path()));

  EXPECT_EQ(run_under("-v 2000000", {"life", "run", "--size", "100000x100000"}).exit_code, 2);
  EXPECT_THAT(
      run_under("-s 8192 -v 2000000", {"life", "run", "--kernel", "reference", "--threads", "1000"})
          .errors,
      HasSubstr("lower --threads"));
}

TEST(Outputs, KeepThePermissionsOfTheFileThatTheyReplace) {
  const Scratch scratch;
  const std::string file = scratch.file("end.rle", "");
  fs::permissions(file, fs::perms::owner_read | fs::perms::owner_write);
  record_of({"life", "run", "-o", file});
  EXPECT_GT(fs::file_size(file), 0U);
  EXPECT_EQ(fs::status(file).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  fs::permissions(file, fs::perms::owner_read);
  // Root may write anything, unless it gives that right up.
  const Words as_user = geteuid() == 0 ? Words{"setpriv", "--bounding-set=-dac_override"} : Words{};
  const Finished refused =
      Running(as_user + Words{TESSARUN_PROGRAM, "life", "run", "-o", file}, alone, "env").wait();
  EXPECT_EQ(refused.exit_code, 2);
  EXPECT_THAT(refused.errors, HasSubstr("write-protected"));
}

TEST(Launchers, OneOfAnotherMpiIsRefused) {
  const Finished finished =
      Running({"OMPI_COMM_WORLD_SIZE=4", TESSARUN_PROGRAM, "life", "run"}, alone, "env").wait();
  EXPECT_EQ(finished.exit_code, 2);
  EXPECT_THAT(finished.errors, HasSubstr("4 separate one-rank jobs"));
}

class Failures : public testing::Test {
 protected:
  /// For `env`: the program with a checkpoint and a status file.
  [[nodiscard]] Words watched(const Words& job) const {
    return Words{"TESSARUN_STATUS_FILE=" + status, "TESSARUN_CHECKPOINT=" + checkpoint,
                 TESSARUN_PROGRAM} +
           job;
  }

  Scratch scratch;
  std::string checkpoint = scratch.path("c");
  std::string status = scratch.path("status");
};

TEST_F(Failures, AWarningThatReachesOneWorkerStopsAndSavesTheJob) {
  for (const Words& job : {endless_puzzle, endless_life}) {
    const Running running(watched(job), 3, "env");
    running.signal_rank_after(status, 2, SIGUSR1);
    const Finished finished = running.wait();
    EXPECT_EQ(finished.exit_code, 75);
    EXPECT_THAT(finished.errors, HasSubstr("to continue, add --checkpoint " + checkpoint));
    EXPECT_EQ(read_file(status), "warning\n");
    EXPECT_TRUE(fs::remove(checkpoint) && fs::remove(status));
  }
}

TEST_F(Failures, TheStatusFileTellsTheEndingsApart) {
  for (const auto& [flags, word] : std::vector<std::pair<Words, std::string>>{
           {{"--time-limit", "0"}, "time-limit\n"},
           {{"--sise"}, "bad-input\n"},
           {{"--generations", "1", "--checkpoint", scratch.path("d")}, "complete\n"}}) {
    std::ignore = Running(watched(endless_life + flags), alone, "env").wait();
    EXPECT_EQ(read_file(status), word);
  }
  fs::remove(status);
  const Running running(watched(endless_life), alone, "env");
  running.signal_after(status, SIGTERM);
  EXPECT_EQ(running.wait().exit_code, 75);
  EXPECT_EQ(read_file(status), "signal\n");
}

TEST_F(Failures, AHangUpStopsAndSavesTheJobUnlessItIsIgnored) {
  for (const auto& [disposition, word] :
       {std::pair{"--default-signal=HUP", "signal\n"}, {"--ignore-signal=HUP", "warning\n"}}) {
    // UCX, which MPICH loads, would take SIGHUP for its own use.
    const Running running(Words{disposition, "UCX_DEBUG_SIGNO=0"} + watched(endless_life), alone,
                          "env");
    running.signal_after(status, SIGHUP);
    running.signal_after(status, SIGUSR1);
    EXPECT_EQ(running.wait().exit_code, 75);
    EXPECT_EQ(read_file(status), word);
    EXPECT_TRUE(fs::remove(checkpoint) && fs::remove(status));
  }
}

TEST_F(Failures, ASilentRankIsNamedAndTheFarmIsSaved) {
  const Running running(
      watched(endless_puzzle + Words{"--worker-timeout", "2", "--progress", "off"}), 3, "env");
  await_file(status);
  std::this_thread::sleep_for(std::chrono::seconds(2));  // For the search to be under way.
  running.signal_rank_after(status, 1, SIGSTOP);
  const Finished finished = running.wait();
  EXPECT_EQ(finished.exit_code, 1);
  EXPECT_THAT(finished.errors, ContainsRegex("rank 1 on .+ has been silent for 2.00 s"));
  EXPECT_EQ(read_file(status), "running\n");
  EXPECT_GT(record_of({"checkpoint", "show", checkpoint})["result"]["nodes"], 0);
}

TEST_F(Failures, ASilentRankLeavesLifeItsLastCheckpoint) {
  const Running running(
      watched(endless_life + Words{"--worker-timeout", "2", "--checkpoint-every", "0.02"}), 4,
      "env");
  running.signal_rank_after(checkpoint, 2, SIGSTOP);
  EXPECT_THAT(running.wait().errors, ContainsRegex("rank 2 on .+ has been silent"));
  EXPECT_EQ(record_of(endless_life + Words{"--checkpoint", checkpoint, "--time-limit", "0"}, alone,
                      75)["resumed"],
            true);
}

TEST_F(Failures, AHungRankZeroEndsTheJob) {
  const Running running(watched(endless_life + Words{"--worker-timeout", "2"}), 3, "env");
  running.signal_rank_after(status, 0, SIGSTOP);
  const Finished finished = running.wait();
  EXPECT_EQ(finished.exit_code, 1);
  EXPECT_THAT(finished.errors, HasSubstr("rank 0 has been silent for 2.00 s"));
  EXPECT_EQ(read_file(status), "running\n");
}

TEST_F(Failures, ABlockedRankZeroEndsTheJobEvenAlone) {
  for (const int ranks : {1, 2}) {
    const Words job{"fault", "throw", "--block", "--worker-timeout", "0.5"};
    EXPECT_THAT(Running(job, ranks, FAULTY_PROGRAM).wait().errors,
                HasSubstr("rank 0 has been blocked"));
  }
}

TEST_F(Failures, ARankZeroThatWaitsForAPipeIsNotBlamed) {
  const std::string pipe = scratch.path("pipe");
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  const Running running({"puzzle", "solve", pipe, "--worker-timeout", "1"}, 2);
  std::ofstream writer(pipe);
  std::this_thread::sleep_for(std::chrono::milliseconds(2500));
  writer << read_file(small_puzzle);
  writer.close();
  EXPECT_EQ(running.wait().exit_code, 0);
}

TEST_F(Failures, SuspendedTimeCountsForNothing) {
  const Running running(
      watched(endless_life + Words{"--worker-timeout", "1.5", "--time-limit", "2", "--json"}), 3,
      "env");
  for (const int signal : {SIGSTOP, SIGCONT}) {
    for (const int rank : {0, 1, 2}) running.signal_rank_after(status, rank, signal);
    if (signal == SIGSTOP) std::this_thread::sleep_for(std::chrono::seconds(4));
  }
  const Finished finished = running.wait();
  EXPECT_EQ(finished.exit_code, 75);
  EXPECT_LT(finished.record()["seconds"]["compute"], 3.9);
}

TEST_F(Failures, CtrlCToMpirunSaysWhatIsAtStakeAndSavesAtOnce) {
  if (Running({"OMPI_COMM_WORLD_RANK"}, 1, "printenv").wait().exit_code != 0 ||
      Running({"PRTE_LAUNCHED"}, 1, "printenv").wait().exit_code == 0)
    GTEST_SKIP() << "this is not Open MPI 4's mpirun";
  const Running running(watched(endless_life), 2, "env");
  running.signal_after(status, SIGINT);
  EXPECT_THAT(running.wait().errors,
              ContainsRegex("SIGCONT.*of work are lost.*kill -USR1 [0-9]+.*c is saved"));
  EXPECT_GT(record_of({"checkpoint", "show", checkpoint})["result"]["generations_done"], 0);
}

TEST_F(Failures, ASaveThatAKillLeftWholeButUnnamedIsTaken) {
  const Words job = endless_life + Words{"--checkpoint", checkpoint, "--time-limit", "0"};
  record_of(job, alone, 75);
  const Bytes older = read_file(checkpoint);
  const nlohmann::json newer = record_of(job + Words{"--time-limit", "0.3"}, alone, 75);
  fs::rename(checkpoint, checkpoint + ".0123abcd.part");
  write_file(checkpoint, older);
  EXPECT_GT(record_of(job, alone, 75)["result"]["generation"], newer["result"]["generation"]);
}

TEST(Launchers, OneRankMayRunTheProgramTwiceAndMoreAreToldWhyNot) {
  const Words twice{"-c", R"("$0" life run && "$0" life run)", TESSARUN_PROGRAM};
  EXPECT_EQ(Running(twice, 1, "sh").wait().exit_code, 0);
  if (!record_of({"life", "run"})["provenance"]["mpi"].get<std::string>().starts_with(
          "Open MPI v4"))
    return;
  EXPECT_THAT(Running(twice, 2, "sh").wait().errors, HasSubstr("MPI starts only once"));
}

TEST_F(Failures, TwoJobsCannotShareACheckpointAndAKilledOneLeavesNoLitter) {
  const Running first(watched(endless_life + Words{"--checkpoint-every", "0"}), alone, "env");
  await_file(checkpoint);
  expect_refusal(endless_life + Words{"--checkpoint", checkpoint}, "another job is using it");
  first.signal_after(checkpoint, SIGKILL);
  EXPECT_EQ(first.wait().exit_code, -SIGKILL);

  std::ignore = scratch.file("c.0123abcd.part", "half a save");
  std::ignore = scratch.file("c.2.0123abcd.part", "another job's");
  EXPECT_EQ(record_of(endless_life + Words{"--checkpoint", checkpoint, "--time-limit", "0"}, alone,
                      75)["resumed"],
            true);
  EXPECT_EQ(std::distance(fs::directory_iterator(scratch.path()), {}), 3);
}

TEST_F(Failures, ACheckpointThatAnotherJobHasWrittenIsLeftAlone) {
  const Running running(watched(endless_life), alone, "env");
  await_file(status);
  write_file(checkpoint, "from a node that ignores locks");
  running.signal_after(status, SIGTERM);
  EXPECT_THAT(running.wait().errors, HasSubstr("another job has written to it"));
  EXPECT_EQ(read_file(checkpoint), "from a node that ignores locks");
}

TEST_F(Failures, AFullDiskIsReportedAndKeepsTheLastCheckpoint) {
  const Words job = endless_life + Words{"--checkpoint", checkpoint, "--time-limit", "0.05"};
  record_of(job, alone, 75);
  const Bytes good = read_file(checkpoint);
  const Finished finished =
      Running(Words{"-c", R"(trap '' XFSZ; ulimit -f 8; exec "$@")", "sh", TESSARUN_PROGRAM} + job,
              alone, "sh")
          .wait();
  EXPECT_EQ(finished.exit_code, 1);
  EXPECT_THAT(finished.errors, HasSubstr(checkpoint + ": cannot write it"));
  EXPECT_TRUE(read_file(checkpoint) == good);
}

TEST_F(Failures, LaunchMistakesAreNamed) {
  const Finished apart =
      Running(Words{"SLURM_STEP_NUM_TASKS=4", "SLURM_PROCID=0", TESSARUN_PROGRAM} + endless_life,
              alone, "env")
          .wait();
  EXPECT_EQ(apart.exit_code, 2);
  EXPECT_THAT(apart.errors, HasSubstr("--mpi=pmix"));
  expect_refusal(endless_life + Words{":", "-n", "1", QUEENS_PROGRAM}, "give all nodes one program",
                 1);
}

}  // namespace
}  // namespace tessarun::test
