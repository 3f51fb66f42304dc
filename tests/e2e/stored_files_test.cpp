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
       std::map<std::string, std::string>{{"puzzle-v1.ckpt", "puzzle checkpoint"},
                                          {"puzzle-v2.ckpt", "puzzle checkpoint"},
                                          {"search-v1.ckpt", "puzzle search checkpoint"},
                                          {"life-v1.ckpt", "Life checkpoint"},
                                          {"life-v2.ckpt", "Life checkpoint"},
                                          {"radiosity-v1.ckpt", "radiosity checkpoint"},
                                          {"render-v1.ckpt", "render checkpoint"},
                                          {"render-v2.ckpt", "render checkpoint"},
                                          {"collect-v2.ckpt", "cost collection checkpoint"},
                                          {"collect-v1.ckpt", "cost collection checkpoint"},
                                          {"box-v1.costs", "cost recording"},
                                          {"box-v1.model", "model"}}) {
    EXPECT_EQ(record_of({"checkpoint", "show", stored(name)})["result"]["kind"], kind);
  }
  EXPECT_THAT(run({"checkpoint", "show", stored("life-v2.ckpt")}).out,
              testing::ContainsRegex("generations [0-9]+ of 5206\n.*progress +about"));
  expect_refusal({"checkpoint", "show", stored("box.obj")}, "this is no checkpoint");
}

TEST(StoredFiles, ALifeCheckpointOfFormatTwoFinishes) {
  EXPECT_EQ(resumed_from("life-v2.ckpt", {"life", "run", source_path("configs/acorn.rle"),
                                          "--generations", "5206"})["result"]["population"],
            633);
}

TEST(StoredFiles, PuzzleCheckpointsWithAPartOrABestBoardResume) {
  const Words part{"puzzle", "solve", stored("pieces-6x5.txt"), "--part", "2/3"};
  const json result = resumed_from("puzzle-v2.ckpt", part)["result"];
  EXPECT_EQ(result, record_of(part)["result"]) << "a part must stay the same part";
  EXPECT_EQ(resumed_from("search-v1.ckpt",
                         {"puzzle", "search", stored("pieces-6x5.txt")})["result"]["matched_edges"],
            49);
}

// A closed box that reflects a half and emits 1 has a radiosity of 2.
TEST(StoredFiles, ARadiosityCheckpointFinishes) {
  const json record = resumed_from("radiosity-v1.ckpt",
                                   {"radiosity", "solve", stored("box.obj"), "--quality", "draft"});
  EXPECT_NEAR(record["result"]["objects"][0]["radiosity"][0], 2, 0.04);
}

void expect_films_to_finish(const std::string& ending, const std::string& lights) {
  const json record = resumed_from("render" + ending, Words{"render", "run"} + shot(lights));
  EXPECT_EQ(record["result"]["frames"], 6);
  EXPECT_THAT(record["work"]["pixels"].get<int>(),
              testing::AllOf(testing::Gt(0), testing::Lt(6 * 48 * 32)));
  const Scratch scratch;
  const Words collect = Words{"render", "collect", "-o", scratch.path("costs")} + shot(lights);
  EXPECT_EQ(resumed_from("collect" + ending, collect)["result"]["frames"], 6);
}

TEST(StoredFiles, RenderCheckpointsFinishOnAnyMakersCpu) {
  expect_films_to_finish("-v1-daylight.ckpt", "0");
  expect_films_to_finish("-v2.ckpt", "8");
}

// An AMD CPU wrote these.
TEST(StoredFiles, RenderCheckpointsOfFormatOneWithGeneratedLightsNeedTheirMakersCpu) {
  const Words film = Words{"render", "run"} + shot("8");
  if (record_of(film)["provenance"]["cpu"].get<std::string>().find("AMD") != std::string::npos) {
    expect_films_to_finish("-v1.ckpt", "8");
    return;
  }
  const Scratch scratch;
  const std::string saved = read_file(stored("render-v1.ckpt"));
  expect_refusal(film + Words{"--checkpoint", scratch.file("c", saved)}, "CPU of the same maker");
  EXPECT_EQ(read_file(scratch.path("c")), saved);
}

TEST(StoredFiles, RenderCheckpointsOfEachFormatRefuseOtherLights) {
  const Scratch scratch;
  for (const std::string name : {"render-v1-daylight.ckpt", "render-v1.ckpt", "render-v2.ckpt"}) {
    const Words checkpoint{"--checkpoint", scratch.file(name, read_file(stored(name)))};
    expect_refusal(Words{"render", "run"} + shot("9") + checkpoint, "another job's checkpoint");
    expect_refusal(Words{"render", "run", "--seed", "2"} + shot("8") + checkpoint,
                   "another job's checkpoint");
  }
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
              testing::HasSubstr(R"("timeline": [{"rank": 0)"));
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
