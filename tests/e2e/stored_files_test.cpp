// Files that earlier releases wrote. They are never regenerated: a failure here needs a migration.

#include <gmock/gmock.h>

#include "common/io/files.hpp"
#include "e2e/program.hpp"

namespace tessarun::test {
namespace {

using nlohmann::json;

std::string stored(const std::string& name) { return source_path("tests/data/" + name); }

Words shot(const std::string& lights) {
  return {stored("box.obj"), "--frames", "6", "--size", "48x32", "--lights", lights};
}

json resumed_from(const std::string& name, const Words& job) {
  const Scratch scratch;
  json record = record_of(job + Words{"--checkpoint", scratch.file("c", read_file(stored(name)))});
  EXPECT_EQ(record["resumed"], true);
  return record;
}

TEST(StoredFiles, ShowTellsOfEach) {
  for (const auto& [name, kind] :
       std::map<std::string, std::string>{{"puzzle-v2.ckpt", "puzzle checkpoint"},
                                          {"puzzle-v3.ckpt", "puzzle checkpoint"},
                                          {"search-v1.ckpt", "puzzle search checkpoint"},
                                          {"search-v2.ckpt", "puzzle search checkpoint"},
                                          {"life-v2.ckpt", "Life checkpoint"},
                                          {"life-v3.ckpt", "Life checkpoint"},
                                          {"census-v1.ckpt", "census checkpoint"},
                                          {"radiosity-v1.ckpt", "radiosity checkpoint"},
                                          {"radiosity-v2.ckpt", "radiosity checkpoint"},
                                          {"year-v1.ckpt", "annual daylight checkpoint"},
                                          {"render-v2.ckpt", "render checkpoint"},
                                          {"render-v3.ckpt", "render checkpoint"},
                                          {"collect-v2.ckpt", "cost collection checkpoint"},
                                          {"collect-v3.ckpt", "cost collection checkpoint"},
                                          {"queens-v1.ckpt", "farm checkpoint"},
                                          {"box-v1.costs", "cost recording"},
                                          {"box-v2.costs", "cost recording"},
                                          {"box-v1.model", "model"}}) {
    EXPECT_EQ(record_of({"checkpoint", "show", stored(name)})["result"]["kind"], kind);
  }
  EXPECT_THAT(run({"checkpoint", "show", stored("life-v2.ckpt")}).out,
              testing::ContainsRegex("generations [0-9]+ of 5206\n.*progress +about"));
  expect_refusal({"checkpoint", "show", stored("box.obj")}, "this is no checkpoint");
}

TEST(StoredFiles, LifeCheckpointsFinish) {
  for (const char* name : {"life-v2.ckpt", "life-v3.ckpt", "life-v3-hash.ckpt"}) {
    EXPECT_EQ(resumed_from(name, {"life", "run", source_path("configs/acorn.rle"), "--generations",
                                  "5206"})["result"]["population"],
              633);
  }
}

TEST(StoredFiles, ACensusCheckpointFinishes) {
  const Words job{"life",       "census", "--soups",           "300", "--size", "24x24",
                  "--boundary", "torus",  "--max-generations", "300"};
  EXPECT_EQ(resumed_from("census-v1.ckpt", job)["result"], record_of(job)["result"]);
}

TEST(StoredFiles, AYearsCheckpointFinishes) {
  const Scratch scratch;
  const Words job{"radiosity",
                  "annual",
                  stored("box.obj"),
                  "--weather",
                  "builtin:synthetic",
                  "--occupied",
                  "12-13",
                  "--quality",
                  "draft",
                  "--sensors",
                  scratch.file("s", "0 9 0 0 1 0\n0 19 0 0 1 0\n0 29 0 0 1 0\n")};
  const json sensors = resumed_from("year-v1.ckpt", job)["result"]["sensors"];
  const double in_the_open = record_of(job)["result"]["sensors"][0]["mean_lux"];
  ASSERT_EQ(sensors.size(), 3U);
  for (const json& sensor : sensors)
    EXPECT_NEAR(sensor["mean_lux"], in_the_open, 0.01 * in_the_open);
}

// A glider moves one cell right and down in four generations.
TEST(StoredFiles, ALifeJobKeepsTheCxrleThatItsReleaseTookAfterAComment) {
  const Scratch scratch;
  const Words job{"life",
                  "run",
                  scratch.file("glider.rle", "#N Glider\n#CXRLE Pos=100,200 Gen=8\nbo$2bo$3o!\n"),
                  "--generations",
                  "4000",
                  "--checkpoint",
                  scratch.file("c", read_file(stored("life-v2-late-cxrle.ckpt")))};
  record_of(job + Words{"--time-limit", "0"}, alone, 75);
  const json result = record_of(job)["result"];
  EXPECT_EQ(result["generation"], 4008);
  EXPECT_EQ(result["bounding_box"],
            json::parse(R"({"x": 1100, "y": 1200, "width": 3, "height": 3})"));
}

TEST(StoredFiles, PuzzleCheckpointsWithAPartOrABestBoardResume) {
  const Words part{"puzzle", "solve", stored("pieces-6x5.txt"), "--part", "2/3"};
  for (const char* name : {"puzzle-v2.ckpt", "puzzle-v3.ckpt"})
    EXPECT_EQ(resumed_from(name, part)["result"], record_of(part)["result"])
        << "a part must stay the same part";
  for (const char* name : {"search-v1.ckpt", "search-v2.ckpt"})
    EXPECT_EQ(resumed_from(
                  name, {"puzzle", "search", stored("pieces-6x5.txt")})["result"]["matched_edges"],
              49);
}

// A closed box that reflects a half and emits 1 has a radiosity of 2.
TEST(StoredFiles, RadiosityCheckpointsFinish) {
  for (const char* name : {"radiosity-v1.ckpt", "radiosity-v2.ckpt"}) {
    const json record =
        resumed_from(name, {"radiosity", "solve", stored("box.obj"), "--quality", "draft"});
    EXPECT_NEAR(record["result"]["objects"][0]["radiosity"][0], 2, 0.04);
  }
}

// Its hash covers the last bits of each coordinate, the sky, the sun and the sensors.
TEST(StoredFiles, ARadiosityCheckpointOfARoomIsStillThatRoomsJob) {
  const Words job{"radiosity",
                  "solve",
                  source_path("configs/room.obj"),
                  "--quality",
                  "draft",
                  "--sky",
                  "5000",
                  "--sun",
                  "1,2,-1",
                  "--sensors",
                  source_path("configs/room-desk.pts")};
  const double whole = record_of(job)["result"]["sensors"][0]["lux"];
  EXPECT_NEAR(resumed_from("radiosity-v1-room.ckpt", job)["result"]["sensors"][0]["lux"], whole,
              0.1 * whole);
}

// Under the first rules, the hidden node shows, and each texture counts as its mean.
TEST(StoredFiles, JobsEndUnderTheRulesWithWhichTheyBegan) {
  const Scratch scratch;
  const Words bake{"radiosity", "solve", stored("layers.gltf"), "--quality", "draft",
                   "--sun",     "0,1,0"};
  const Words upgraded =
      bake +
      Words{"--checkpoint", scratch.file("c", read_file(stored("radiosity-v1-layers.ckpt")))};
  record_of(upgraded + Words{"--time-limit", "0"}, alone, 75);
  EXPECT_THAT(record_of(upgraded)["result"]["objects"].dump(), testing::HasSubstr("hidden"));
  EXPECT_THAT(record_of(bake)["result"]["objects"].dump(),
              testing::Not(testing::HasSubstr("hidden")));

  const Words film{"render",   "run", stored("layers.gltf"), "--frames", "6", "--size", "32x24",
                   "--lights", "0"};
  EXPECT_EQ(resumed_from("render-v2-layers.ckpt", film)["result"]["frames"], 6);
}

TEST(StoredFiles, RenderCheckpointsFinishOnAnyMakersCpu) {
  const Scratch scratch;
  for (const std::string ending : {"-v2.ckpt", "-v3.ckpt"}) {
    EXPECT_EQ(
        resumed_from("render" + ending, Words{"render", "run"} + shot("8"))["result"]["frames"], 6);
    const Words collect = Words{"render", "collect", "-o", scratch.path("costs")} + shot("8");
    EXPECT_EQ(resumed_from("collect" + ending, collect)["result"]["frames"], 6);
  }
}

// The stored frames may differ from this CPU's in the last bit, but not the ones that it draws.
TEST(StoredFiles, AVideoThatAReleaseBeganIsContinuedFrameForFrame) {
  const Scratch scratch;
  const Words job = Words{"render", "run", "--isa", "portable"} + shot("8");
  record_of(job + Words{"-o", scratch.path("whole.y4m")});
  const Bytes begun = read_file(stored("render-v2-video.y4m.part"));
  std::ignore = scratch.file("a.y4m.part", begun);
  expect_refusal(job + Words{"-o", scratch.path("a.y4m")}, "may be a stopped job's output");

  resumed_from("render-v2-video.ckpt", job + Words{"-o", scratch.path("a.y4m")});
  const Bytes video = read_file(scratch.path("a.y4m"));
  const Bytes whole = read_file(scratch.path("whole.y4m"));
  ASSERT_EQ(video.size(), whole.size());
  EXPECT_TRUE(video.starts_with(begun));
  const std::size_t last_two_frames = whole.size() - 2 * (6 + 48 * 32 * 3 / 2);
  EXPECT_TRUE(video.substr(last_two_frames) == whole.substr(last_two_frames));
}

TEST(StoredFiles, RenderCheckpointsOfEachFormatRefuseOtherFlags) {
  const Scratch scratch;
  for (const auto& [name, cause] : {std::pair{"render-v2.ckpt", "--samples"},
                                    {"render-v3.ckpt", "--samples was 1, and is now 2"}}) {
    const Words checkpoint{"--checkpoint", scratch.file(name, read_file(stored(name)))};
    expect_refusal(Words{"render", "run"} + shot("9") + checkpoint, "another job's checkpoint");
    expect_refusal(Words{"render", "run", "--samples", "2"} + shot("8") + checkpoint, cause);
  }
}

TEST(StoredFiles, AKernelOfOneRoundResumes) {
  const Scratch scratch;
  const Finished finished = Running({"queens", "count", "--size", "13", "--json", "--checkpoint",
                                     scratch.file("c", read_file(stored("queens-v1.ckpt")))},
                                    alone, QUEENS_PROGRAM)
                                .wait();
  EXPECT_EQ(finished.record()["resumed"], true);
  EXPECT_EQ(finished.record()["result"]["solutions"], 73712);  // OEIS A000170.
}

TEST(StoredFiles, AModelAndARecordingStillServe) {
  EXPECT_EQ(record_of({"render", "compare", stored("box-v1.costs"), "--model",
                       stored("box-v1.model")})["result"]["frames"],
            6);
}

TEST(StoredFiles, AStudyStillGivesItsReport) {
  const Scratch scratch;
  std::filesystem::copy(stored("study-v1"), scratch.path("s"),
                        std::filesystem::copy_options::recursive);
  const json result = record_of({"study", "report", scratch.path("s")})["result"];
  EXPECT_EQ(result["runs"], 2);
  EXPECT_NEAR(result["settings"][1]["speedup"], 8.6859e-05 / 7.24336e-05, 1e-4);
  EXPECT_THAT(read_file(scratch.path("s/report.html")),
              testing::HasSubstr(R"("timeline": {"threads": [{"rank": 0)"));
}

TEST(StoredFiles, ARunRecordKeepsEveryFieldOfSchemaOne) {
  const json old = json::parse(read_file(stored("record-v1.json"))).flatten();
  const json now =
      record_of({"puzzle", "solve", stored("pieces-6x5.txt"), "--threads", "1", "-q"}).flatten();
  for (const auto& [field, value] : old.items()) {
    ASSERT_TRUE(now.contains(field)) << field;
    EXPECT_TRUE(value.is_null() || now[field].type_name() == std::string(value.type_name()))
        << field;
  }
}

}  // namespace
}  // namespace tessarun::test
