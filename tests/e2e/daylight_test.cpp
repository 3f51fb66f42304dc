#include <fmt/core.h>
#include <gmock/gmock.h>

#include "common/image/png.hpp"
#include "common/io/files.hpp"
#include "e2e/program.hpp"
#include "support/daylight_files.hpp"

namespace tessarun::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

const std::string daylit_room = source_path("configs/room.obj");
const Words a_year{"radiosity", "annual"};
const Words one_moment{"radiosity", "solve"};

/// A black speck far away leaves the sensors in the open.
std::string open_field(const Scratch& scratch) {
  std::ignore = scratch.file("field.mtl", "newmtl black\nKd 0 0 0\n");
  return scratch.file(
      "field.obj", "mtllib field.mtl\nusemtl black\nv 90 -9 90\nv 91 -9 90\nv 90 -9 91\nf 1 3 2\n");
}

/// The lux of each sensor, in the row that starts so.
std::vector<double> hourly_row(const std::string& path, const std::string& start) {
  const std::string table = read_file(path);
  const std::size_t first = table.find("\n" + start) + start.size() + 1;
  return json::parse("[" + table.substr(first, table.find('\n', first) - first) + "]");
}

// A vertical face gets 1 / 6 + 4 / (9 pi) of the zenith's exitance, which is 9 / 7 of the level
// light.
TEST(Daylight, AnOvercastSkyAndItsGroundGiveTheTextbookFactors) {
  const Scratch scratch;
  const json result =
      record_of(one_moment + Words{open_field(scratch), "--sky", "5000", "--sky-model", "overcast",
                                   "--sensors",
                                   scratch.file("s", "0 0 0 0 1 0\n0 0 0 1 0 0\n0 0 0 0 -1 0\n")},
                2)["result"];
  EXPECT_NEAR(result["sensors"][0]["daylight_factor"], 100, 0.1);
  EXPECT_NEAR(result["sensors"][1]["daylight_factor"], 39.62 + 10, 0.3);
  EXPECT_NEAR(result["sensors"][2]["daylight_factor"], 20, 0.1);
  EXPECT_NEAR(result["grids"][0]["uniformity"], 20 / ((100 + 49.62 + 20) / 3), 0.003);
}

TEST(Daylight, ALampNeverCountsTowardsADaylightFactor) {
  const Words job =
      one_moment + Words{daylit_room,      "--sky-model", "overcast",  "--grid", "floor",
                         "--grid-spacing", "2",           "--quality", "draft",  "--json"};
  const Finished lit = run(job);
  EXPECT_FALSE(lit.record()["result"]["sensors"][0].contains("daylight_factor"));
  EXPECT_THAT(lit.errors, HasSubstr("--daylight-only"));
  const json clear = record_of(
      job + Words{"--daylight-only", "--transmittance", "glass=0.8"})["result"]["grids"][0];
  const json tinted = record_of(job + Words{"--daylight-only", "--transmittance", "glass=0.4",
                                            "--reflectance", "white=0.8"})["result"]["grids"][0];
  EXPECT_EQ(clear["quantity"], "daylight_factor");
  EXPECT_NEAR(tinted["mean"].get<double>() / clear["mean"].get<double>(), 0.47, 0.04);
}

// The sun is up for 4,380 hours, and half of them are before noon.
TEST(Daylight, InTheOpenTheSunShinesHalfTheYear) {
  const Scratch scratch;
  const Words job =
      a_year +
      Words{open_field(scratch),
            "--weather",
            scratch.file("w.epw", epw_text([](int /*day*/, int /*hour*/) { return "0,800,100"; })),
            "--sensors",
            scratch.file("s", "0 0 0 0 1 0\n0 0 0 1 0 0\n0 0 0 0 0 -1\n"),
            "--sun-threshold",
            "0.01"};
  const json all_day = record_of(job + Words{"--occupied", "0-24"})["result"];
  EXPECT_EQ(all_day["occupied_hours"], 8760);
  EXPECT_NEAR(all_day["sensors"][0]["sun_hours"], 4380, 100);
  EXPECT_NEAR(all_day["sensors"][1]["sun_hours"], 2190, 60);
  const json afternoon = record_of(job + Words{"--occupied", "13-16", "--north", "90"})["result"];
  EXPECT_EQ(afternoon["sensors"][2]["sun_hours"], 0) << "-z now faces east";
  EXPECT_EQ(afternoon["sensors"][0]["sun_hours"], 3 * 365);
}

// The two share the sky's formula, and nothing of how light is carried.
TEST(Daylight, AnHourOfTheYearAgreesWithASolveOfThatHour) {
  const Scratch scratch;
  const Words room{daylit_room, "--weather", "builtin:synthetic", "--sensors",
                   scratch.file("s", "1 1 2 0 1 0\n2 1 3 0 1 0\n3 1 4 -1 0 0\n")};
  record_of(a_year + room + Words{"--quality", "high", "--hourly-csv", scratch.path("h.csv")});
  for (const int hour : {9, 15}) {
    const json solved = record_of(one_moment + room +
                                  Words{"--daylight-only", "--quality", "draft", "--time",
                                        fmt::format("06-03T{}:30", hour)})["result"];
    const std::vector<double> lux =
        hourly_row(scratch.path("h.csv"), fmt::format("6,3,{}.5,1,", hour));
    ASSERT_EQ(lux.size(), 3U);
    for (std::size_t sensor = 0; sensor < 3; ++sensor)
      EXPECT_NEAR(lux[sensor] / solved["sensors"][sensor]["lux"].get<double>(), 1, 0.1)
          << hour << " " << sensor;
  }
}

TEST(Daylight, AWindowlessRoomStaysDarkBesideABrightOne) {
  const Scratch scratch;
  // A box on open ground, with sensors just inside it and just outside.
  const std::string box =
      scratch.file("b.obj",
                   "v 0 0 0\nv 1 0 0\nv 1 0 1\nv 0 0 1\nv 0 2 0\nv 1 2 0\nv 1 2 1\nv 0 2 1\nv -3 0 "
                   "-3\nv 4 0 -3\nv 4 0 4\nv -3 0 4\n"
                   "f 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\nf 5 6 7 8\nf 9 10 11 12\n");
  const json result = record_of(
      a_year + Words{box, "--weather", "builtin:synthetic", "--quality", "draft", "--sensors",
                     scratch.file("s", "0.9 0.3 0.5 0 -1 0\n1.1 0.3 0.5 0 -1 0\n")})["result"];
  EXPECT_EQ(result["sensors"][0]["mean_lux"], 0);
  EXPECT_GT(result["sensors"][1]["mean_lux"], 1000);
  EXPECT_EQ(result["sda"], 0.5);
}

TEST(Daylight, AStoppedYearOnChangingRanksGivesTheFilesOfOneRun) {
  const Scratch scratch;
  const Words job = a_year + Words{"--config",
                                   source_path("configs/daylight-year.toml"),
                                   "--grid-spacing",
                                   "0.6",
                                   "--quality",
                                   "draft",
                                   "-o",
                                   "a.html",
                                   "--sensors-csv",
                                   "s.csv",
                                   "--hourly-csv",
                                   "h.csv"};
  const json expected = record_of(job + Words{"--output-dir", scratch.path("whole")})["result"];
  const Words in_parts =
      job + Words{"--output-dir", scratch.path("parts"), "--checkpoint", scratch.path("c")};
  record_of(in_parts + Words{"--time-limit", "0"}, 2, 75);
  EXPECT_EQ(record_of(in_parts + Words{"--threads", "2"}, 3)["result"], expected);
  EXPECT_TRUE(files_in(scratch.path("parts")) == files_in(scratch.path("whole")));
  EXPECT_THAT(read_file(scratch.path("whole/a.html")),
              testing::AllOf(HasSubstr("synthetic weather"), HasSubstr("No blinds operate"),
                             HasSubstr("oak 0.3; white 0.75")));
  expect_refusal(in_parts + Words{"--north", "10"}, "--north was not given, and is now 10");
}

TEST(Daylight, AReportShowsNamesAsTextAndItsPlanInTheLegendsColours) {
  const Scratch scratch;
  const Words job =
      one_moment +
      Words{scratch.file("f.obj", "o <b>&\nv 0 0 0\nv 4 0 0\nv 4 0 3\nv 0 0 3\nf 4 3 2 1\n"),
            "--sky", "950", "--grid", "<b>&"};
  const json grid = record_of(
      job + Words{"--report", scratch.path("r.html"), "--threshold", "1000"})["result"]["grids"][0];
  EXPECT_EQ(grid["share_over_threshold"], 0);
  EXPECT_THAT(read_file(scratch.path("r.html")),
              testing::AllOf(HasSubstr("<h2>&lt;b&gt;&amp;</h2>"), HasSubstr("<dd>950 lux"),
                             testing::Not(HasSubstr("<b>"))));
  const Finished drawn = run(job + Words{"--report", scratch.path("r.png")});
  if (drawn.errors.find("no font") != std::string::npos) GTEST_SKIP() << drawn.errors;
  image::PngShape shape;
  const std::vector<std::uint8_t> pixels =
      image::decode_png(read_file(scratch.path("r.png")), shape);
  const auto middle =
      pixels.begin() + std::ptrdiff_t{3} * (shape.height / 2 * shape.width + shape.width / 3);
  EXPECT_THAT(std::vector(middle, middle + 3), testing::ElementsAre(31, 158, 137));
}

#ifdef TESSARUN_HAS_RENDERING
TEST(Daylight, ALuminaireLightsAFilmOnlyWhereItPoints) {
  const Scratch scratch;
  std::ignore = scratch.file(
      "a.ies", ies_text([](double /*down*/, double around) { return around < 1.4 ? 1000 : 0; },
                        planes_between(0, 180)));
  for (const char* kernel : {"tuned", "reference"}) {
    record_of({"render", "run",
               scratch.file("f.obj", "v -4 0 -4\nv 4 0 -4\nv 4 0 4\nv -4 0 4\nf 4 3 2 1\n"),
               "--luminaires", scratch.file("t.csv", "file,x,y,z\na.ies,0,2,0\n"), "--camera",
               "0,5,0.01,0,0,0", "--size", "9x9", "--frames", "1", "--ambient", "0", "--kernel",
               kernel, "-o", scratch.path("f.png")});
    image::PngShape shape{.channels = 1};
    const std::vector<std::uint8_t> pixels =
        image::decode_png(read_file(scratch.path("f.png")), shape);
    EXPECT_EQ(pixels.at(4 * 9 + 2), 0) << kernel;
    EXPECT_GT(pixels.at(4 * 9 + 6), 100) << kernel;
  }
}
#endif

TEST(Daylight, FlagsThatCannotGoTogetherAreRefusedByName) {
  const Scratch scratch;
  const Words room = one_moment + Words{daylit_room};
  expect_refusal(room + Words{"--sky-model", "clear"}, "the sun needs a direction");
  expect_refusal(room + Words{"--time", "06-21T12:00"}, "--time and --place go together");
  expect_refusal(room + Words{"--time", "06-21T12:00", "--place", "40,105,-7"},
                 "such as 39.7,-105,-7");
  expect_refusal(room + Words{"--time", "06-21T01:00", "--place", "40,-105,-7"},
                 "below the horizon");
  expect_refusal(room + Words{"--time", "21-06T12:00"}, "a month, a day");
  expect_refusal(room + Words{"--weather", "builtin:synthetic"}, "needs --time");
  expect_refusal(room + Words{"--weather", "builtin:synthetic", "--time", "12-21T22:00"},
                 "no daylight at 12-21T22:00", 2);
  expect_refusal(room + Words{"--reflectance", "walls=0.5"}, "the materials are 'blue'");
  expect_refusal(room + Words{"--reflectance", "white=80"}, "from 0 to 1");
  expect_refusal(room + Words{"--report", scratch.path("r.html")}, "--grid OBJECT");
  expect_refusal(
      a_year + Words{daylit_room, "--grid", "floor", "--weather",
                     scratch.file("w.epw",
                                  epw_text([](int /*day*/, int /*hour*/) { return "0,0,0"; }, 30))},
      "it has 30 days", 2);
}

}  // namespace
}  // namespace tessarun::test
