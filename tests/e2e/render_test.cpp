#include <gif_lib.h>
#include <gmock/gmock.h>

#include "common/io/files.hpp"
#include "common/render/balance/features.hpp"
#include "common/render/balance/recording.hpp"
#include "common/text/word_lines.hpp"
#include "e2e/program.hpp"
#include "support/pictures.hpp"

namespace tessarun::test {
namespace {

using testing::HasSubstr;

const std::string room = source_path("configs/room.obj");

Words film(const std::string& verb, int frames, const std::string& size = "141x79") {
  return {"render", verb, room, "--path", "fly", "--frames", std::to_string(frames),
          "--size", size};
}

std::string train_on_room(const Scratch& scratch) {
  record_of(film("collect", 10) + Words{"-o", scratch.path("a.costs")}, 2);
  const auto trained =
      record_of({"render", "train", scratch.path("a.costs"), scratch.path("a.costs"), "--trees",
                 "3", "-o", scratch.path("m")});
  EXPECT_EQ(trained["result"]["held_out_frames"], 4);
  return scratch.path("m");
}

TEST(RenderRun, NoSplitChangesAFile) {
  const Scratch scratch;
  const Words job = film("run", 32) + Words{"--shadows"};
  const auto whole = record_of(job + Words{"--threads", "1", "-o", scratch.path("alone")});
  const auto frames = files_in(scratch.path("alone"));
  ASSERT_EQ(frames.size(), 32U);
  EXPECT_EQ(image::decode_colour_png(frames.at("frame_000031.png")).height, 79);
  EXPECT_EQ(record_of(job + Words{"--threads", "5"})["result"], whole["result"]);
  EXPECT_NE(record_of(job + Words{"--seed", "2"})["result"], whole["result"]);

  const std::string model = train_on_room(scratch);
  for (int ranks = 2; const std::string split :
                      {"even", "coherence", "axis-forest", "forest", "interleave", "queue"}) {
    const auto record = record_of(job + Words{"--split", split, "--model", model, "--threads", "2",
                                              "-o", scratch.path(split)},
                                  2 + ranks++ % 2);
    EXPECT_EQ(record["result"], whole["result"]) << split;
    EXPECT_EQ(record["work"]["pixels"], 32 * 141 * 79) << split;
    EXPECT_TRUE(files_in(scratch.path(split)) == frames) << split;
  }
}

// A dedicated master leaves the writing to the workers.
TEST(RenderRun, FramesInFlightChangeNoFile) {
  const Scratch scratch;
  for (const auto& [output, format] : std::vector<std::pair<std::string, Words>>{
           {"png", {}}, {"exr", {"--format", "exr"}}, {"a.gif", {}}, {"a.y4m", {}}}) {
    SCOPED_TRACE(output);
    const auto job = [&, output = output, format = format](const std::string& name) {
      return film("run", 24) + format + Words{"-o", scratch.path(name + output)};
    };
    const auto split = record_of(job("split-") + Words{"--frames-in-flight", "1"});
    EXPECT_EQ(split["work"]["whole_frames"], 0);
    const auto whole = record_of(job("whole-") + Words{"--dedicated-master", "--threads", "2"}, 3);
    EXPECT_EQ(whole["work"]["whole_frames"], 24);
    EXPECT_EQ(whole["result"], split["result"]);
    EXPECT_TRUE(files_in(scratch.path("whole-" + output)) ==
                files_in(scratch.path("split-" + output)));
  }
}

TEST(RenderRun, ThreadsDrawDifferentFramesOfASceneThatMoves) {
  const Words job{"render",   "run",       source_path("tests/fuzz/inputs/mesh/animated.gltf"),
                  "--frames", "60",        "--size",
                  "160x90",   "--threads", "3"};
  const auto whole = record_of(job);
  EXPECT_EQ(whole["work"]["whole_frames"], 60);
  EXPECT_EQ(whole["result"], record_of(job + Words{"--split", "even"})["result"]);
}

TEST(RenderRun, EveryOutputResumesToTheSameBytes) {
  const Scratch scratch;
  for (const auto& [output, job] :
       std::vector<std::pair<std::string, Words>>{{"frames", film("run", 40, "320x180")},
                                                  {"a.gif", film("run", 40, "320x180")},
                                                  {"a.y4m", film("run", 40, "320x180")},
                                                  {"a.exr", film("run", 1, "1500x1000")}}) {
    SCOPED_TRACE(output);
    const auto whole = record_of(job + Words{"-o", scratch.path("whole-" + output)});
    const Words resumed =
        job + Words{"-o", scratch.path(output), "--checkpoint", scratch.path(output + ".ckpt")};
    const std::string limit = std::to_string(whole["seconds"]["compute"].get<double>() / 8);
    const auto first =
        record_of(resumed + Words{"--time-limit", limit, "--checkpoint-every", "0"}, 3, 75);
    const auto rest = record_of(resumed + Words{"--isa", "portable", "--split", "even"});
    EXPECT_EQ(rest["result"], whole["result"]);
    EXPECT_EQ(first["work"]["pixels"].get<int>() + rest["work"]["pixels"].get<int>(),
              whole["work"]["pixels"]);
    EXPECT_EQ(record_of(resumed)["work"]["pixels"], 0);
    EXPECT_TRUE(files_in(scratch.path(output)) == files_in(scratch.path("whole-" + output)));

    write_file(scratch.path(output == "frames" ? "frames/frame_000039.png" : output),
               "another film");
    expect_refusal(resumed, "missing or changed");
  }
}

TEST(RenderRun, StreamsY4mThroughMpirunAndWritesAGif) {
  const Scratch scratch;
  const Words streaming = film("run", 3) + Words{"-o", "-"};
  Finished piped = run(streaming, 2);
  if (Running({"PRTE_LAUNCHED"}, 1, "printenv").wait().exit_code == 0) {
    EXPECT_THAT(piped.errors, HasSubstr("Open MPI 5's mpirun damages"));
    piped = run(streaming);
  }
  record_of(film("run", 3) + Words{"-o", scratch.path("a.y4m")});
  EXPECT_TRUE(piped.out == read_file(scratch.path("a.y4m")));
  EXPECT_EQ(piped.out.size() - piped.out.find("FRAME"), 3 * (6 + 141 * 79 + 2 * 71 * 40));
  EXPECT_THAT(piped.errors, HasSubstr("checksum"));

  record_of(film("run", 3) + Words{"-o", scratch.path("a.gif")});
  GifFileType* gif = DGifOpenFileName(scratch.path("a.gif").c_str(), nullptr);
  ASSERT_EQ(DGifSlurp(gif), GIF_OK);
  ASSERT_EQ(gif->ImageCount, 3);
  int hundredths = 0;
  for (int frame = 0; frame < 3; ++frame) {
    GraphicsControlBlock control{};
    DGifSavedExtensionToGCB(gif, frame, &control);
    hundredths += control.DelayTime;
  }
  EXPECT_EQ(hundredths, 10);
  DGifCloseFile(gif, nullptr);
}

TEST(RenderRun, FilmsABakedRoomAsItsPreviewShowsIt) {
  const Scratch scratch;
  const Words view{"--camera", "3.9,1.5,5.8,2.2,1.2,0", "--size", "96x64"};
  record_of(Words{"radiosity", "solve", room, "--quality", "draft", "-o", scratch.path("a.ply"),
                  "-o", scratch.path("preview.png")} +
            view);
  record_of(Words{"render", "run", scratch.path("a.ply"), "--samples", "4", "-o",
                  scratch.path("still.png")} +
            view);
  const auto preview = image::decode_colour_png(read_file(scratch.path("preview.png"))).pixels;
  const auto still = image::decode_colour_png(read_file(scratch.path("still.png"))).pixels;
  ASSERT_EQ(still.size(), preview.size());
  std::size_t alike = 0;
  for (std::size_t at = 0; at < still.size(); ++at)
    alike += std::abs(still[at] - preview[at]) <= 1 ? 1 : 0;
  EXPECT_GT(alike, still.size() * 3 / 4) << "they smooth edges with different samples";
}

TEST(RenderRun, AnExcludedObjectIsAsIfItWereNotInTheFile) {
  const Scratch scratch;
  const std::string floor = "o floor\nv 0 0 0\nv 0 0 4\nv 4 0 0\nf 1 2 3\n";
  const std::string both =
      scratch.file("both.obj", floor + "o roof\nv 0 1 0\nv 0 1 9\nv 2 1 0\nf 4 5 6\n");
  const Words orbit{"render", "run", "--frames", "3", "--size", "40x30"};
  const auto bare = record_of(orbit + Words{scratch.file("floor.obj", floor)})["result"];
  EXPECT_NE(record_of(orbit + Words{both})["result"], bare);
  EXPECT_EQ(record_of(orbit + Words{both, "--exclude", "roof"})["result"], bare);
  EXPECT_THAT(run(orbit + Words{both, "--exclude", "wall"}).errors,
              HasSubstr("the objects are 'floor', 'roof'"));
}

TEST(RenderRun, LogsTwoRenderersEitherSideOfOneAxis) {
  const Scratch scratch;
  const auto record =
      record_of(film("run", 5) + Words{"--split", "coherence", "--dedicated-master", "--threads",
                                       "1", "--frame-log", scratch.path("l.csv")},
                3);
  EXPECT_GT(record["work"]["frame_seconds"]["p99"], 0);
  const Bytes log = read_file(scratch.path("l.csv"));
  const std::vector<WordLine> rows = split_into_word_lines(log, "");
  ASSERT_EQ(rows.size(), 11U);
  for (std::size_t row = 1; row < rows.size(); row += 2) {
    const auto& left = rows[row].words;
    EXPECT_THAT(rows[row + 1].words,
                testing::ElementsAre(left[0], "1", "2", left[5], "0", testing::_, "79", testing::_,
                                     testing::_, left[9]));
  }
}

TEST(RenderCompare, ReplaysEveryMethod) {
  const Scratch scratch;
  const std::string model = train_on_room(scratch);
  const auto result =
      record_of({"render", "compare", scratch.path("a.costs"), "--model", model, "--workers", "5"},
                2)["result"];
  EXPECT_EQ(result["methods"].size(), 11U);
  for (const auto& [name, method] : result["methods"].items())
    EXPECT_GT(method["planning"], 0) << name;
  EXPECT_EQ(result["methods"]["self-trained+steal"]["flags"], "--split forest");
  EXPECT_EQ(result["methods"]["forest"]["flags"], "--split forest --model FILE --no-steal");
  EXPECT_EQ(result["methods"], result["by_workers"]["5"]);

  // Where one half of the screen costs three times the other, halving it leaves 3 against a mean
  // of 2.
  render::Recording uneven = render::read_recording(scratch.path("a.costs"));
  uneven.tiles = {.width = 128, .height = 64};
  for (render::Recording::Entry& frame : uneven.frames) {
    frame.features.resize(render::feature_count * uneven.tiles.coarse().cells());
    frame.seconds.clear();
    for (int tile = 0; tile < uneven.tiles.cells(); ++tile)
      frame.seconds.push_back(uneven.tiles.rect_of(tile).x < 64 ? 0.003F : 0.001F);
  }
  render::write_recording(scratch.path("b.costs"), uneven);
  const auto methods = record_of({"render", "compare", scratch.path("b.costs"), "--model", model,
                                  "--workers", "2"})["result"]["methods"];
  EXPECT_NEAR(methods["even"]["mean_imbalance"], 0.5, 1e-4);
  EXPECT_LT(methods["even+steal"]["mean_imbalance"], 0.1);
  EXPECT_LT(methods["forest+steal"]["mean_imbalance"], 0.1);

  expect_refusal({"render", "compare", model, "--model", model}, "not a cost recording");
  write_file(model, read_file(model).substr(0, 999));
  expect_refusal(film("run", 1) + Words{"--model", model}, "this model is damaged", 2);
}

TEST(RenderRun, RefusesWhatItCannotDo) {
  const Scratch scratch;
  for (const auto& [flags, cause] : std::vector<std::pair<Words, std::string>>{
           {{"-o", scratch.path("a.png")}, "one picture cannot hold 2 frames"},
           {{"-o", scratch.path("a.mp4")}, "ffmpeg"},
           {{"-o", "-", "--json"}, "both want standard output"},
           {{"-o", "-", "--checkpoint", scratch.path("c")}, "cannot be resumed"},
           {{"-o", room}, "is given for both"},
           {{"--split", "axis-forest"}, "needs --model"},
           {{"--path", "spiral"}, "give orbit, fly"},
           {{"--path", "camera"}, "no perspective camera"},
           {{"--size", "20000x10"}, "16384"}}) {
    expect_refusal(film("run", 2) + flags, cause);
  }
  expect_refusal({"render", "run", "builtin:teapot"}, "the one built-in scene");
}

}  // namespace
}  // namespace tessarun::test
