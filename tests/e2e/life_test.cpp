#include <gif_lib.h>
#include <gmock/gmock.h>
#include <sys/stat.h>

#include <csignal>
#include <fstream>

#include "common/image/grey_image.hpp"
#include "common/io/files.hpp"
#include "e2e/program.hpp"

namespace tessarun::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

const Words life_run{"life", "run"};
const Words acorn = life_run + Words{source_path("configs/acorn.rle")};
const Words soup = life_run + Words{"--size", "333x217", "--boundary", "torus", "--random", "0.4"};

Words generations(int count) { return {"--generations", std::to_string(count)}; }

json result_of(const Words& words, int ranks = alone) { return record_of(words, ranks)["result"]; }

TEST(LifeRun, TheAcornSettlesAsPublishedOnAnyRanks) {
  const json result = result_of(acorn + generations(5206));
  EXPECT_EQ(result["population"], 633);
  EXPECT_EQ(result["bounding_box"]["width"], 2325);
  EXPECT_EQ(result["bounding_box"]["height"], 2497);
  EXPECT_EQ(result_of(acorn + generations(5206) + Words{"--halo-depth", "5"}, 3), result);
  for (const char* engine : {"dense", "tiles", "hash"})
    EXPECT_EQ(result_of(acorn + generations(5206) + Words{"--engine", engine}, 3), result)
        << engine;
}

TEST(LifeRun, WithNoArgumentsItIsARandomFrozenBoard) {
  const Words spelt_out{"--size",   "80x25", "--boundary",    "frozen",
                        "--random", "0.5",   "--generations", "100"};
  const json result = result_of(life_run);
  EXPECT_EQ(
      result_of(life_run + spelt_out + Words{"--kernel", "reference", "--threading", "openmp"}, 2),
      result);
  EXPECT_NE(result_of(life_run + Words{"--seed", "2"})["checksum"], result["checksum"]);
  EXPECT_THAT(run(life_run, 2).out,
              testing::ContainsRegex("rank 1 .* computing, .* waiting for halos"));
}

TEST(LifeRun, EmptyCountsAndBZeroMeanWhatTheySay) {
  const Scratch scratch;
  const Words block{scratch.file("block", "x = 2, y = 2, rule = B2/S\n2o$2o!")};
  EXPECT_EQ(result_of(life_run + block + generations(1))["population"], 8);
  const Words empty_torus =
      life_run + Words{"--size", "7x3",    "--boundary", "torus",       "--random",
                       "0",      "--rule", "B0/S",       "--literal-b0"};
  EXPECT_EQ(result_of(empty_torus + generations(101), 5)["population"], 21);
  EXPECT_EQ(result_of(empty_torus + generations(102))["population"], 0);
}

// Under B0/S an empty board is full in every odd generation.
TEST(LifeRun, AFileOfTrueBZeroCellsGoesOnAsItBegan) {
  const Scratch scratch;
  const Words empty_torus{"--size",   "7x3", "--boundary", "torus",
                          "--random", "0",   "--rule",     "B0/S"};
  for (const char* name : {"a.rle", "a.mc"}) {
    result_of(life_run + empty_torus + generations(1) +
              Words{"--literal-b0", "-o", scratch.path(name)});
    EXPECT_EQ(result_of(life_run + Words{scratch.path(name)} + generations(2))["population"], 21)
        << name;
    EXPECT_EQ(result_of(life_run + Words{scratch.path(name)} + generations(3))["population"], 0)
        << name;
  }
  record_of(Words{"life", "census", "--soup", "0", "-o", scratch.path("soup.rle")} + empty_torus);
  EXPECT_EQ(result_of(life_run + Words{scratch.path("soup.rle")} + generations(1))["population"],
            21);
}

TEST(LifeRun, EachFlagOverridesOnlyItsOwnPartOfTheHeader) {
  const Scratch scratch;
  const Words file{scratch.file("in", "x = 1, y = 1, rule = B36/S23:P30,20\no!"), "-o",
                   scratch.path("out")};
  for (const auto& [flags, header] :
       std::vector<std::pair<Words, std::string>>{{{"--rule", "B2/S"}, "B2/S:P30,20\n"},
                                                  {{"--size", "9x8"}, "B36/S23:P9,8\n"},
                                                  {{"--boundary", "torus"}, "B36/S23:T30,20\n"},
                                                  {{"--boundary", "open"}, "B36/S23\n"},
                                                  {{"--rule", "Life:T0,6"}, "B3/S23:T0,6\n"}}) {
    record_of(life_run + file + flags);
    EXPECT_THAT(read_file(scratch.path("out")), HasSubstr("rule = " + header));
  }
}

TEST(LifeRun, ItsOutputContinuesAsOneLongerRun) {
  const Scratch scratch;
  for (const Words& start : {soup, acorn, life_run, acorn + Words{"--size", "0x21"}}) {
    record_of(start + generations(130) + Words{"-o", scratch.path("half.rle")}, 2);
    EXPECT_EQ(result_of(life_run + Words{scratch.path("half.rle")} + generations(170), 3),
              result_of(start + generations(300)));
  }
}

TEST(LifeRun, WhatCannotBeRunIsRefusedByName) {
  const Scratch scratch;
  expect_refusal(life_run + Words{scratch.file("w.rle", "x = 1, y = 1, rule = WireWorld\nA!")},
                 "w.rle: the rule 'WireWorld'", 2);
  expect_refusal(life_run + Words{"--rule", "B3/S23:K8*,8*"}, "Klein bottle");
  expect_refusal(acorn + Words{"--rule", "B03/S23", "--literal-b0"},
                 "would fill an infinite board");
  expect_refusal(acorn + Words{"--size", "6x6"}, "the pattern is 7x3");
  expect_refusal(acorn + Words{"--boundary", "dead"}, "needs --size");
  expect_refusal(acorn + Words{"--random", "0.5"}, "not both");
  expect_refusal(life_run + Words{"--random", "50"}, "from 0 to 1");
  expect_refusal(life_run + Words{"--size", "90000000x90000000"},
                 "90000000x90000000 needs 2.03 PB");
  expect_refusal(life_run + Words{"-o", scratch.path("out.cells")}, "ends in .rle");
  expect_refusal(life_run + Words{"--picture", scratch.path("out.jpg")}, "ends in .png");
  expect_refusal(life_run + generations(1'000'000) +
                     Words{"--gif", scratch.path("a.gif"), "--frame-every", "1"},
                 "--frame-every 200");
  expect_refusal({"life", "play"}, "needs a terminal");
}

TEST(LifeRun, AWideBoardGetsHalosThatFitTheMemory) {
  const json record =
      record_of(life_run + Words{"--size", "800000x1", "--boundary", "dead", "--max-memory", "1M"});
  EXPECT_EQ(record["work"]["halo_depth"], 2);  // Two buffers of five rows of 100 kB.
}

TEST(LifeRun, AtTheMemoryLimitItSavesAndCanGoOnWithMore) {
  const Scratch scratch;
  const Words job =
      acorn + generations(5206) + Words{"--engine", "dense", "--checkpoint", scratch.path("ckpt")};
  const Finished stopped = run(job + Words{"--max-memory", "200K", "--json"}, 2);
  EXPECT_EQ(stopped.exit_code, 1);
  EXPECT_EQ(stopped.record()["stop_reason"], "memory-limit");
  EXPECT_THAT(stopped.errors, HasSubstr("outgrown"));
  EXPECT_EQ(result_of(job)["population"], 633);
}

Words outputs_in(const Scratch& folder) {
  return {"-o",
          folder.path("end.rle"),
          "--gif",
          folder.path("run.gif"),
          "--picture",
          folder.path("end.png"),
          "--population-csv",
          folder.path("counts.csv"),
          "--snapshots",
          folder.path("frames")};
}

TEST(LifeRun, DrawsAndTabulatesABlinker) {
  const Scratch scratch;
  record_of(life_run +
                Words{scratch.file("in", "#CXRLE Gen=8\nx = 3, y = 1, rule = B3/S23:P5,4\n3o!"),
                      "--picture-size", "16", "--population-every", "2"} +
                generations(3) + outputs_in(scratch),
            3);
  EXPECT_EQ(read_file(scratch.path("counts.csv")), "generation,population\n8,3\n10,3\n11,3\n");
  const image::GreyImage upright{
      5, 4, {0, 0, 0, 0, 0, 0, 0, 255, 0, 0, 0, 0, 255, 0, 0, 0, 0, 255, 0, 0}};
  const auto expected = upright.scaled_to(15, 12).pixels;
  EXPECT_EQ(image::decode_png(read_file(scratch.path("end.png"))).pixels, expected);
  EXPECT_EQ(image::decode_png(read_file(scratch.path("frames/generation-09.png"))).pixels,
            expected);

  GifFileType* const gif = DGifOpenFileName(scratch.path("run.gif").c_str(), nullptr);
  ASSERT_EQ(DGifSlurp(gif), GIF_OK);
  ASSERT_EQ(gif->ImageCount, 4);
  EXPECT_TRUE(std::equal(expected.begin(), expected.end(), gif->SavedImages[3].RasterBits));
  DGifCloseFile(gif, nullptr);
}

TEST(LifeRun, StoppedRunsOnChangingRanksGiveTheFilesOfOneRun) {
  for (const Words& start : {soup, acorn}) {
    const Scratch whole;
    const Scratch parts;
    const Words job =
        start + generations(900) + Words{"--frame-every", "100", "--population-every", "70"};
    const json expected = result_of(job + outputs_in(whole));
    const Words in_parts = job + outputs_in(parts) + Words{"--checkpoint", parts.path("ckpt")};
    record_of(in_parts + Words{"--time-limit", "0", "--engine", "hash"}, 2, 75);
    record_of(in_parts + Words{"--time-limit", "0", "--engine", "tiles"}, 3, 75);
    record_of(in_parts + Words{"--time-limit", "0", "--kernel", "reference"}, alone, 75);
    EXPECT_EQ(result_of(in_parts + Words{"--checkpoint-every", "0"}, 2), expected);
    for (const char* name :
         {"end.rle", "run.gif", "end.png", "counts.csv", "frames/generation-500.png"}) {
      EXPECT_TRUE(read_file(parts.path(name)) == read_file(whole.path(name))) << name;
    }
    expect_refusal(in_parts + Words{"--rule", "B36/S23"}, "another job's checkpoint");
  }
}

// Each file is several megabytes, which is enough for the ranks to share it.
TEST(LifeRun, RanksShareTheReadingAndWritingOfLargeFiles) {
  const Scratch scratch;
  const auto run_to = [&](const Words& start, const std::string& name, int ranks) {
    return record_of(
        Words{"life", "run", "--generations", "1", "--decomposition", "blocks", "-o",
              scratch.path(name + ".rle"), "--checkpoint", scratch.path(name + ".ckpt")} +
            start,
        ranks)["result"];
  };
  const Words large{"--size", "6001x3500", "--boundary", "torus"};
  const auto first = run_to(large, "alone", alone);
  EXPECT_EQ(run_to(large, "shared", 4), first);
  for (const std::string ending : {".rle", ".ckpt"})
    EXPECT_TRUE(read_file(scratch.path("shared" + ending)) ==
                read_file(scratch.path("alone" + ending)))
        << ending;
  EXPECT_EQ(run_to(large, "shared", 3), first) << "from its checkpoint";

  const Words onward{scratch.path("alone.rle")};
  const auto second = run_to(onward, "next", 4);
  EXPECT_EQ(second, record_of(Words{"life", "run", "--generations", "2"} + large)["result"]);
  EXPECT_EQ(run_to(onward, "next", alone), second) << "it is the same job to one rank";

  Bytes saved = read_file(scratch.path("shared.ckpt"));
  ++saved[saved.size() - 1000];
  expect_refusal(
      Words{"life", "run", "--generations", "1", "--checkpoint", scratch.file("bad.ckpt", saved)} +
          large,
      "is damaged", 3);
}

TEST(LifeRun, ASignalStopsAnyEngineWithACheckpoint) {
  for (const char* engine : {"dense", "tiles", "hash"}) {
    const Scratch scratch;
    const Running running(
        soup + Words{"--rule", "B34/S34", "--engine", engine, "--generations", "1000000000000",
                     "--checkpoint", scratch.path("ckpt"), "--checkpoint-every", "0.01", "--json"},
        3);
    running.signal_after(scratch.path("ckpt"), SIGUSR1);
    EXPECT_EQ(running.wait().record()["stop_reason"], "signal") << engine;
  }
}

// A glider moves one cell each way in four generations.
TEST(LifeRun, AMacrocellFileCarriesAPatternThatNoBoardCouldHold) {
  const Scratch scratch;
  const Words far{"--generations", "400000000000000000"};
  record_of(life_run + far +
                Words{scratch.file("in", "2o$2o3$7bo$8bo$6b3o!"), "-o", scratch.path("far.mc")},
            2);
  const json result = result_of(
      life_run + far + Words{scratch.path("far.mc"), "--picture", scratch.path("far.png")});
  EXPECT_EQ(result["generation"], 800'000'000'000'000'000);
  EXPECT_EQ(result["population"], 9);
  EXPECT_EQ(result["bounding_box"]["width"], 200'000'000'000'000'009);
  const image::GreyImage picture = image::decode_png(read_file(scratch.path("far.png")));
  EXPECT_EQ(std::ssize(picture.pixels) - std::ranges::count(picture.pixels, 0), 2);
}

TEST(LifeRun, APatternMayComeFromAPipe) {
  const Scratch scratch;
  const std::string pipe = scratch.path("pipe");
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  const Running running(life_run + Words{pipe, "--json"} + generations(300), 2);
  std::ofstream(pipe) << read_file(source_path("configs/acorn.rle"));
  EXPECT_EQ(running.wait().record()["result"], result_of(acorn + generations(300)));
}

}  // namespace
}  // namespace tessarun::test
