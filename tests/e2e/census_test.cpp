#include <gmock/gmock.h>

#include "common/io/files.hpp"
#include "e2e/program.hpp"

namespace tessarun::test {
namespace {

using nlohmann::json;

const Words life_census{"life", "census"};

json census_result(const Words& words, int ranks = alone) {
  return record_of(life_census + words, ranks)["result"];
}

// As in LifeWiki's census of it.
TEST(LifeCensus, TheAcornLeavesItsPublishedAsh) {
  const json result = census_result({source_path("configs/acorn.rle")}, 2);
  EXPECT_EQ(result["lifespan"]["max"], 5206);
  EXPECT_EQ(result["objects"],
            json::parse(R"({"xp2_7": 41, "xs4_33": 34, "xs6_696": 30, "xq4_153": 13,
      "xs5_253": 8, "xs7_2596": 5, "xs6_356": 3, "xs6_25a4": 2, "xs8_6996": 2, "xs8_69ic": 1})"));
}

TEST(LifeCensus, RulesInAListKeepTheCommasOfTheirGrids) {
  const json listed = census_result({"--soups", "3", "--rule", "B3/S23:T20,12,23/36:P9,B2/S:T8,8"});
  EXPECT_EQ(listed["ensembles"].size(), 3U);
  EXPECT_EQ(listed, census_result({"--soups", "3", "--rule", "B3/S23:T20,12", "--rule", "23/36:P9",
                                   "--rule", "B2/S:T8,8"}));
}

TEST(LifeCensus, ItResumesAndGrowsOnAnyRanksToTheSameFiles) {
  const Scratch whole;
  const Scratch parts;
  const Words job{"--random",  "0.3,0.5",         "-o",     "objects.csv", "-o",
                  "page.html", "--ensembles-csv", "all.csv"};
  const json expected =
      census_result(job + Words{"--soups", "900", "--output-dir", whole.path("out")});
  const Words in_parts =
      job + Words{"--checkpoint", parts.path("c"), "--output-dir", parts.path("out")};
  record_of(life_census + in_parts + Words{"--soups", "500", "--time-limit", "0"}, 3, 75);
  census_result(in_parts + Words{"--soups", "600"}, 2);
  const json last =
      record_of(life_census + in_parts + Words{"--soups", "900", "--threads", "2"}, 3);
  EXPECT_EQ(last["work"]["soups"], 2 * 300);
  EXPECT_EQ(last["result"], expected);
  EXPECT_TRUE(files_in(parts.path("out")) == files_in(whole.path("out")));
  expect_refusal(life_census + in_parts + Words{"--soups", "800"}, "can only be raised");
  expect_refusal(life_census + in_parts + Words{"--soups", "900", "--seed", "2"}, "--seed was 1");
}

TEST(LifeCensus, AnySoupCanBeWrittenAndRunAgain) {
  const Scratch scratch;
  for (const Words& kind :
       {Words{"--symmetry", "D4", "--seed", "9"}, Words{"--size", "21x9", "--boundary", "torus"}}) {
    const json longest = census_result(kind + Words{"--soups", "50"})["longest_lived"][0];
    const json soup = census_result(
        kind + Words{"--soup", longest["soup"].dump(), "-o", scratch.path("soup.rle")});
    const json file = census_result({scratch.path("soup.rle")});
    EXPECT_EQ(file["lifespan"]["max"], longest["lifespan"]);
    EXPECT_EQ(file["objects"], soup["objects"]);
  }
}

// A cell of a half-full board has 3 neighbours with chance 56 / 256, and 2 with chance 28 / 256.
TEST(LifeCensus, TheMeanDensityBeginsAsChanceHasIt) {
  const Scratch scratch;
  const json result =
      census_result({"--soups", "200", "--size", "64x64", "--boundary", "torus", "--rule",
                     "B3/S23,B/S", "--density-csv", scratch.path("d.csv")});
  const std::string table = read_file(scratch.path("d.csv"));
  const std::string key = "\"B3/S23:T64,64\",0.5,1,";
  ASSERT_THAT(table, testing::HasSubstr(key));
  EXPECT_NEAR(std::stod(table.substr(table.find(key) + key.size())), (56 + 28 / 2.0) / 256, 0.003);
  EXPECT_EQ(result["ensembles"][1]["density"]["mean"], 0);
  EXPECT_EQ(result["ensembles"][1]["lifespan"]["max"], 1);
}

TEST(LifeCensus, WhatCannotBeCountedIsRefusedByName) {
  const Scratch scratch;
  expect_refusal(life_census + Words{"--rule", "Seeds"}, "B2/S explodes", 2);
  expect_refusal(life_census + Words{"--rule", "B3/S23:K20*,20"}, "not on :K20*,20");
  expect_refusal(life_census + Words{"--size", "16x8", "--symmetry", "C4"}, "needs a square");
  expect_refusal(life_census + Words{"--size", "9000x9000"}, "up to 8192x8192");
  expect_refusal(life_census + Words{"--random", "0.5,2"}, "from 0 to 1");
  expect_refusal(life_census + Words{"-o", scratch.path("a.rle")}, "give --soup N");
  expect_refusal(life_census + Words{"--density-csv", scratch.path("a.csv")},
                 "needs a bounded board");
  expect_refusal(life_census + Words{source_path("configs/acorn.rle"), "--soups", "5"}, "not both");
}

}  // namespace
}  // namespace tessarun::test
