// Exit code 0 means that an output is this run's, and whole. Nothing else of the user's is lost.
#include <gmock/gmock.h>
#include <sys/stat.h>

#include <csignal>
#include <filesystem>

#include "common/io/files.hpp"
#include "e2e/program.hpp"

namespace tessarun::test {
namespace {

namespace fs = std::filesystem;

Words film_of(int frames, const std::string& output, const std::string& seed = "1") {
  return {"render", "run",      source_path("configs/room.obj"), "--path", "fly", "--size",
          "64x48",  "--frames", std::to_string(frames),          "--seed", seed,  "-o",
          output};
}

class FilmOutput : public testing::TestWithParam<std::string> {
 protected:
  /// Stops it once some frames are saved as written.
  void begin(const Words& job) const {
    for (int runs = 0; runs < 1000; ++runs) {
      record_of(job + Words{"--time-limit", "0.01"}, alone, 75);
      if (record_of({"checkpoint", "show", checkpoint})["result"]["frames_done"] >= 3) return;
    }
  }

  [[nodiscard]] bool is_whole(int frames) const {
    const std::string clean = scratch.path("clean-" + GetParam());
    record_of(film_of(frames, clean));
    return files_in(output) == files_in(clean);
  }

  Scratch scratch;
  std::string output = scratch.path(GetParam());
  std::string checkpoint = scratch.path("c");
  Words resumable = film_of(200, output) + Words{"--checkpoint", checkpoint};
};

INSTANTIATE_TEST_SUITE_P(Outputs, FilmOutput, testing::Values("a.y4m", "a.gif", "frames"));

TEST_P(FilmOutput, IsRefusedToASecondRunWhileTheFirstLives) {
  const Running first(Words{"TESSARUN_STATUS_FILE=" + scratch.path("status"), TESSARUN_PROGRAM} +
                          film_of(200, output),
                      alone, "env");
  first.signal_after(scratch.path("status"), SIGSTOP);
  expect_refusal(film_of(5, output, "2"), "another job is using it");
  kill(first.process(), SIGCONT);
  EXPECT_EQ(first.wait().exit_code, 0);
  EXPECT_TRUE(is_whole(200));
}

TEST_P(FilmOutput, StaysAStoppedJobsOwn) {
  begin(resumable);
  for (const Words& intruder : {film_of(5, output, "2"), film_of(200, output),
                                film_of(200, output) + Words{"--checkpoint", scratch.path("d")}})
    expect_refusal(intruder, "finish that job with --checkpoint " + checkpoint);
  if (GetParam() == "a.gif") {
    expect_refusal({"life", "run", "--gif", output}, "a stopped job has begun it");
    for (const char* ending : {".part", ".lock"})
      expect_refusal({"life", "run", "-o", output + ending}, "keeps unfinished output");
  }
  if (GetParam() == "frames")
    expect_refusal(film_of(1, output + "/frame_000001.png", "2"), "a stopped job has begun it");

  fs::rename(checkpoint, scratch.path("moved"));
  record_of(resumable + Words{"--checkpoint", scratch.path("moved")});
  EXPECT_TRUE(is_whole(200));
  EXPECT_FALSE(fs::exists(output + ".lock"));
}

TEST_P(FilmOutput, IsFreeOnceTheUserRemovesIt) {
  begin(resumable);
  for (const auto& [name, content] : files_in(scratch.path())) {
    if (name.ends_with(".part") || name.ends_with(".png")) fs::remove(scratch.path(name));
  }
  record_of(film_of(200, output, "2"));
  expect_refusal(resumable, "missing or changed");
}

TEST_P(FilmOutput, LeavesAnEarlierFilmWholeUntilItReplacesAllOfIt) {
  record_of(film_of(210, output, "2"));
  const auto earlier = files_in(output);
  begin(resumable);
  EXPECT_THAT(files_in(output), testing::IsSupersetOf(earlier));
  record_of(resumable);
  EXPECT_TRUE(is_whole(200));
}

TEST_P(FilmOutput, OfAnotherFilmOfTheSameSizeDoesNotPassForAFinishedJobs) {
  record_of(resumable);
  record_of(film_of(200, output, "2"));
  expect_refusal(resumable, "missing or changed");
}

TEST(Outputs, LifeResumesOnlyWithTheSnapshotsThatItWrote) {
  const Scratch scratch;
  const Words job{"life", "run",          "--generations",   "30",         "--frame-every",
                  "4",    "--checkpoint", scratch.path("c"), "--snapshots"};
  record_of(job + Words{scratch.path("a"), "--time-limit", "0"}, alone, 75);
  expect_refusal(job + Words{scratch.path("b")}, "missing or changed");
  record_of({"life", "run", "--generations", "30", "--frame-every", "4", "--seed", "2",
             "--snapshots", scratch.path("b")});
  expect_refusal(job + Words{scratch.path("b")}, "missing or changed");
  record_of(job + Words{scratch.path("a")});
  EXPECT_EQ(files_in(scratch.path("a")).size(), 9U);  // 0, 4 ... 28 and 30.
  record_of(job + Words{scratch.path("a")});
}

TEST(Outputs, AFinishedJobRunAgainKeepsTheFramesOfItsSequel) {
  const Scratch scratch;
  const Words series{"--generations", "10", "--frame-every", "5", "--snapshots", scratch.path("s")};
  const Words first =
      Words{"life", "run", "-o", scratch.path("mid.rle"), "--checkpoint", scratch.path("c")} +
      series;
  record_of(first);
  record_of(Words{"life", "run", scratch.path("mid.rle")} + series);
  record_of(first);
  EXPECT_EQ(files_in(scratch.path("s")).size(), 5U);  // 0, 5 ... 20.
}

TEST(Outputs, LifeKeepsTheSnapshotsOfGenerationsBeforeItsFirst) {
  const Scratch scratch;
  const Words rest{"--frame-every", "10", "--snapshots", scratch.path("a"), "--generations"};
  record_of(Words{"life", "run", scratch.file("0.rle", "#CXRLE Gen=10\n3o!")} + rest + Words{"50"});
  record_of(Words{"life", "run", scratch.file("1.rle", "#CXRLE Gen=30\n3o!")} + rest + Words{"10"});
  EXPECT_THAT(
      files_in(scratch.path("a")),
      testing::ElementsAre(testing::Key("generation-10.png"), testing::Key("generation-20.png"),
                           testing::Key("generation-30.png"), testing::Key("generation-40.png")));
}

TEST(Outputs, NeverReplaceAFileThatTheSceneNames) {
  const Scratch scratch;
  const std::string scene =
      scratch.file("a.obj", "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 3 2\n");
  const std::string texture = scratch.file("frame_000000.png", "a texture");
  for (const std::string line : {"map_Bump -bm 0.5", "bump", "norm", "map_Ks -s 2 2 -o 1",
                                 "refl -type sphere", "newmtl spare\nmap_Kd"}) {
    std::ignore = scratch.file("a.mtl", "newmtl a\nKd 0.5\n" + line + " frame_000000.png\n");
    expect_refusal({"render", "run", scene, "--size", "8x8", "-o", texture},
                   "the input uses this file");
    expect_refusal({"radiosity", "solve", scene, "--sky", "1", "-o", texture},
                   "the input uses this file");
  }
  expect_refusal({"render", "run", scene, "--size", "8x8", "-o", scratch.path()},
                 "take such names");
  EXPECT_EQ(read_file(texture), "a texture");
}

TEST(Outputs, NeverReplaceAStoredFileOfAnotherKind) {
  const Scratch scratch;
  const std::string costs = source_path("tests/data/box-v1.costs");
  const std::string copy = scratch.file("a.costs", read_file(costs));
  expect_refusal({"render", "train", "-o", copy, costs}, "would replace this checkpoint");
  record_of({"life", "run", "--checkpoint", scratch.path("c")});
  expect_refusal({"life", "run", "--population-csv", scratch.path("c")},
                 "would replace this checkpoint");
  expect_refusal({"life", "run", "--trace", scratch.file("study.json", "{}")},
                 "would replace this checkpoint");
  EXPECT_TRUE(read_file(copy) == read_file(costs));

  for (int again = 0; again < 2; ++again)
    record_of({"render", "train", "-o", scratch.path("m"), costs, "--trees", "1"});
}

TEST(Outputs, AnEarlierPictureDoesNotPassForASolution) {
  const Scratch scratch;
  const std::string picture = scratch.file("a.svg", "another puzzle's");
  record_of({"puzzle", "solve", scratch.file("p.txt", "2 2\n0 0 1 2\n0 0 1 2\n0 0 1 2\n0 0 1 2\n"),
             "--picture", picture});
  EXPECT_FALSE(fs::exists(picture));
}

TEST(Outputs, TakeNothingThatIsMeantForAClosedStandardStream) {
  const Scratch scratch;
  record_of(film_of(3, scratch.path("clean.y4m")));
  for (const auto& [closing, exit_code] : {std::pair{">&-", 1}, {"2>&-", 0}, {"<&- >&- 2>&-", 1}}) {
    const Words shell{"-c", std::string(R"(exec "$0" "$@" )") + closing, TESSARUN_PROGRAM};
    EXPECT_EQ(Running(shell + film_of(3, scratch.path("a.y4m")), alone, "sh").wait().exit_code,
              exit_code);
    EXPECT_TRUE(read_file(scratch.path("a.y4m")) == read_file(scratch.path("clean.y4m")))
        << closing;
    EXPECT_FALSE(fs::exists(scratch.path("a.y4m.lock")));
  }
}

TEST(Outputs, ANamedPipeDoesWithoutTheCheckpointThatAScriptOffers) {
  const Scratch scratch;
  record_of(film_of(3, scratch.path("clean.y4m")));
  const std::string pipe = scratch.path("pipe.y4m");
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  const Running reader({pipe}, alone, "cat");
  EXPECT_EQ(Running(Words{"TESSARUN_CHECKPOINT=" + scratch.path("c"), TESSARUN_PROGRAM} +
                        film_of(3, pipe),
                    alone, "env")
                .wait()
                .exit_code,
            0);
  EXPECT_TRUE(reader.wait().out == read_file(scratch.path("clean.y4m")));
}

}  // namespace
}  // namespace tessarun::test
