#include <thread>

#include "common/io/files.hpp"
#include "slurm/cluster.hpp"

namespace tessarun::test {
namespace {

using Slurm = SlurmTest;
using testing::HasSubstr;

const Words small_puzzle{"puzzle", "solve", source_path("configs/puzzle-small.txt")};
const Words endless_puzzle{"puzzle",   "solve",     source_path("configs/puzzle-large.txt"),
                           "--kernel", "reference", "--checkpoint-every",
                           "0.1"};
const Words slow_life{"life",     "run", "--size",        "700x700", "--boundary", "torus",
                      "--random", "0.5", "--generations", "3000",    "--kernel",   "reference"};

std::set<std::string> working_hosts(const nlohmann::json& record) {
  std::set<std::string> hosts;
  for (const auto& rank : record["ranks"]) {
    if (rank["busy_seconds"] > 0) hosts.insert(rank["host"]);
  }
  return hosts;
}

TEST_F(Slurm, EachWorkloadRunsAcrossFourNodes) {
  const std::string room = source_path("configs/room.obj");
  for (const Words& job :
       {small_puzzle, Words{"life", "run", "--size", "300x300", "--random", "0.4"},
        Words{"radiosity", "solve", room, "--quality", "draft"},
        Words{"render", "run", room, "--frames", "8", "--size", "320x180", "-o",
              scratch.path("a.gif")}}) {
    SCOPED_TRACE(job[0]);
    const std::string id = submit({"-N", "4", "-n", "4"}, job + Words{"--json"});
    ASSERT_EQ(settled_state(id), "COMPLETED");
    EXPECT_EQ(last_record()["result"], record_of(job)["result"]);
    EXPECT_EQ(working_hosts(last_record()).size(), 4U);
    EXPECT_FALSE(std::filesystem::exists(checkpoint_of(id)));
  }
}

TEST_F(Slurm, AJobIsRequeuedAfterTheWarningAndAfterALostRank) {
  const std::string id =
      submit({"-N", "2", "-n", "3"}, slow_life + Words{"--checkpoint-every", "0.05", "--json"});
  const std::string status = scratch.path("tessarun-test-" + id + ".status");
  const auto restart = [&] {
    ASSERT_EQ(settled_state(id), "REQUEUED");
    std::filesystem::remove(status);  // Slurm may end the script before it has done so.
    std::this_thread::sleep_for(
        std::chrono::seconds(2));  // Nodes refuse a job in the second of its end.
    ASSERT_EQ(on_head({"scontrol", "update", "JobId=" + id, "StartTime=now"}).exit_code, 0);
  };
  await_file(checkpoint_of(id));
  ASSERT_EQ(on_head({"scancel", "--signal", "USR1", id}).exit_code, 0);
  restart();
  await_file(status);
  // The cluster has its own process ids, so this is one of the job's ranks.
  ASSERT_EQ(on_head({"pkill", "-KILL", "--newest", "--exact", "tessarun"}).exit_code, 0);
  restart();
  ASSERT_EQ(settled_state(id), "COMPLETED");
  EXPECT_EQ(last_record()["resumed"], true);
  EXPECT_EQ(last_record()["result"], record_of(slow_life + Words{"--kernel", "tuned"})["result"]);
  EXPECT_THAT(
      read_file(scratch.path("log")),
      testing::ContainsRegex(
          "nearly up; requeueing, for restart 1.*a rank was lost; requeueing, for restart 2"));
}

TEST_F(Slurm, NothingElseIsRequeued) {
  EXPECT_EQ(settled_state(submit({"-n", "2"}, {"puzzle", "solve", "missing.txt"})), "FAILED");
  EXPECT_EQ(settled_state(submit({"-n", "2"}, endless_puzzle + Words{"--time-limit", "0.2"})),
            "FAILED");
  EXPECT_THAT(read_file(scratch.path("log")), HasSubstr("it stopped (time-limit); to continue"));

  const std::string cancelled = submit({"-n", "2"}, endless_puzzle);
  await_file(checkpoint_of(cancelled));
  ASSERT_EQ(on_head({"scancel", cancelled}).exit_code, 0);
  EXPECT_EQ(settled_state(cancelled), "CANCELLED");

  const std::string capped =
      submit({"-n", "2", "--export", "ALL,TESSARUN_MAX_RESTARTS=0"}, endless_puzzle);
  await_file(checkpoint_of(capped));
  ASSERT_EQ(on_head({"scancel", "--signal", "USR1", capped}).exit_code, 0);
  EXPECT_EQ(settled_state(capped), "FAILED");
  EXPECT_TRUE(std::filesystem::exists(checkpoint_of(capped)));
}

TEST_F(Slurm, TheHybridAndArrayExamplesRun) {
  const std::string pieces = source_path("tests/data/pieces-6x5.txt");
  ASSERT_EQ(on_head(Words{"sbatch", "--wait", "-o", "out", "-e", "log", "-c", "2",
                          source_path("slurm/hybrid.sbatch"), "puzzle", "solve", pieces, "--json"})
                .exit_code,
            0);
  EXPECT_EQ(last_record()["ranks"].size(), 2U);
  const std::string odd_name = scratch.file("-a $b.txt", read_file(pieces));
  ASSERT_EQ(
      on_head({"sbatch", "--wait", "--array", "1-2", "-n", "2", source_path("slurm/puzzles.sbatch"),
               small_puzzle[2], "-a $b.txt", "--solutions", "s.jsonl"})
          .exit_code,
      0);
  EXPECT_EQ(last_record("puzzle-2-1.json")["result"], record_of(small_puzzle)["result"]);
  EXPECT_EQ(last_record("puzzle-2-2.json")["result"],
            record_of({"puzzle", "solve", odd_name, "-o", scratch.path("own.jsonl")})["result"]);
  EXPECT_EQ(read_file(scratch.path("puzzle-2-2/s.jsonl")), read_file(scratch.path("own.jsonl")));
  EXPECT_NE(read_file(scratch.path("puzzle-2-1/s.jsonl")), read_file(scratch.path("own.jsonl")));
}

TEST_F(Slurm, JobsAndStudiesStartTheirRanksWithTheRingFence) {
  const std::string fences = scratch.path("fences");
  const std::string spy =
      scratch.file("spy", "#!/bin/sh\necho $SLURM_PMIX_FENCE >>'" + fences + "'\nexec \"$@\"\n");
  std::filesystem::permissions(spy, std::filesystem::perms::owner_all);
  EXPECT_EQ(on_head({"env", "TESSARUN=" + spy, "sbatch", "--wait", source_path("slurm/job.sbatch"),
                     TESSARUN_PROGRAM, "life", "run"})
                .exit_code,
            0);
  EXPECT_EQ(read_file(fences), "ring\n");
  const Finished study = on_head({TESSARUN_PROGRAM, "study", "run", "--launcher", "slurm", "--wait",
                                  "--repeat", "1", "-o", "study", "--warm-up", "0", "--ranks", "1",
                                  "--launcher-option=" + spy, "--", "life", "run"});
  EXPECT_EQ(study.exit_code, 0) << study.errors;
  EXPECT_EQ(read_file(fences), "ring\nring\n");
}

TEST_F(Slurm, AStepOfOneTaskRunsTheProgramTwiceAndALargerOneIsToldWhyNot) {
  const Words twice{"sh", "-c", R"("$0" life run && "$0" life run)", TESSARUN_PROGRAM};
  EXPECT_EQ(on_head(Words{"srun", "--mpi=pmix", "-n", "1"} + twice).exit_code, 0);
  EXPECT_THAT(on_head(Words{"srun", "--mpi=pmix", "-n", "2"} + twice).errors,
              HasSubstr("MPI starts only once"));
}

TEST_F(Slurm, PlainSrunIsToldOfPmix) {
  const Finished finished = on_head(Words{"srun", "-n", "3", TESSARUN_PROGRAM} + small_puzzle);
  EXPECT_EQ(finished.exit_code, 2);
  EXPECT_THAT(finished.errors,
              HasSubstr("3 separate one-rank jobs; start them with srun --mpi=pmix"));
}

TEST_F(Slurm, WorkersOnOtherHostsNeedNoInputFile) {
  const std::string pieces = scratch.file("private/pieces.txt", read_file(small_puzzle[2]));
  ASSERT_NE(on_head({"./remote", "n1", "test", "-e", pieces}).exit_code, 0);
  const Finished finished =
      on_head({MPIRUN, "--mca", "plm_rsh_agent", scratch.path("remote"), "--host", "head,n1,n2",
               TESSARUN_PROGRAM, "puzzle", "solve", pieces, "--threads", "1", "--json"});
  ASSERT_EQ(finished.exit_code, 0) << finished.errors;
  EXPECT_EQ(finished.record()["result"], record_of(small_puzzle)["result"]);
  EXPECT_EQ(working_hosts(finished.record()).size(), 3U);
}

}  // namespace
}  // namespace tessarun::test
