#include <gmock/gmock.h>

#include "common/io/files.hpp"
#include "e2e/program.hpp"

namespace tessarun::test {
namespace {

using testing::HasSubstr;

const Words bake_room{"radiosity", "solve", "--config",
                      source_path("configs/radiosity-small.toml")};
const Words draft_room = bake_room + Words{"--quality", "draft"};

/// A lamp under a square that faces it, or that is turned away.
std::string squares(const Scratch& scratch, const std::string& name, const std::string& face) {
  std::ignore =
      scratch.file("s.mtl", "newmtl lamp\nKd 0 0 0\nKe 1 1 1\nnewmtl grey\nKd .5 .5 .5\n");
  return scratch.file(
      "s.obj",
      "mtllib s.mtl\nv 0 0 0\nv 0 0 1\nv 1 0 1\nv 1 0 0\nv 0 1 0\nv 1 1 0\nv 1 1 1\nv 0 1 1\n"
      "o lamp\nusemtl lamp\nf 1 2 3 4\no " +
          name + "\nusemtl grey\nf " + face + "\n");
}

TEST(RadiositySolve, TheFilesAreTheSameHoweverItRuns) {
  const Scratch scratch;
  std::set<std::string> answers;
  for (const auto& [ranks, flags] : std::vector<std::pair<int, Words>>{
           {alone, {"--threads", "1"}},
           {2, {"--dedicated-master", "--batch-size", "100", "--batches-in-flight", "1"}},
           {5, {"--threads", "2", "--batch-size", "1000000"}}}) {
    const auto record = record_of(
        draft_room + flags + Words{"-o", scratch.path("a.ply"), "-o", scratch.path("a.glb")},
        ranks);
    answers.insert(record["result"].dump() + read_file(scratch.path("a.ply")) +
                   read_file(scratch.path("a.glb")));
    EXPECT_EQ(record["work"]["bytes_sent"] > 0, ranks != alone);
    EXPECT_GT(record["work"]["batches"], 5);
  }
  EXPECT_EQ(answers.size(), 1U);
}

/// Of enough leaves for a team of two to follow its bounces.
const Words fine_room = bake_room + Words{"--tolerance", "0.007", "--max-samples", "32"};

TEST(RadiositySolve, OtherRanksFollowTheBouncesOfAFineMeshToTheSameFile) {
  const Scratch scratch;
  std::set<std::string> answers;
  for (const auto& [ranks, flags] :
       std::vector<std::pair<int, Words>>{{alone, {"--threads", "1"}},
                                          {2, {"--threads", "1"}},
                                          {4, {"--threads", "1", "--dedicated-master"}},
                                          {3, {"--threads", "3"}}}) {
    const auto record = record_of(fine_room + flags + Words{"-o", scratch.path("a.ply")}, ranks);
    ASSERT_GT(record["result"]["elements"], 20'000);
    answers.insert(record["result"].dump() + read_file(scratch.path("a.ply")));
  }
  EXPECT_EQ(answers.size(), 1U);
}

TEST(RadiositySolve, ManyShortRunsOfAFineMeshEndAsOneDoes) {
  const Scratch scratch;
  const auto whole = record_of(fine_room + Words{"-o", scratch.path("whole.ply")});
  const Words job =
      fine_room +
      Words{"-o", scratch.path("parts.ply"), "--checkpoint", scratch.path("c"), "--threads", "1"};
  const std::string part = std::to_string(whole["seconds"]["compute"].get<double>() / 8);
  for (int stops = 0; stops < 10; ++stops) {
    const int code = run(job + Words{"--time-limit", part}, 2 + stops % 3).exit_code;
    if (code == 0) break;
    ASSERT_EQ(code, 75);
  }
  EXPECT_EQ(record_of(job, 3)["result"], whole["result"]);
  EXPECT_TRUE(read_file(scratch.path("parts.ply")) == read_file(scratch.path("whole.ply")));
}

TEST(RadiositySolve, EachStopOfExposureHalvesWhite) {
  const Scratch scratch;
  const auto picture_with = [&](const Words& flags) {
    std::ignore =
        record_of(draft_room + flags + Words{"--size", "48x27", "-o", scratch.path("a.png")});
    return read_file(scratch.path("a.png"));
  };
  const Bytes brightened = picture_with({"--white", "800", "--exposure", "2"});
  EXPECT_TRUE(brightened == picture_with({"--white", "200"}));
  EXPECT_FALSE(brightened == picture_with({"--white", "800"}));
}

TEST(RadiositySolve, ResumesInsideAPassToTheSameMesh) {
  const Scratch scratch;
  const auto whole = record_of(bake_room + Words{"-o", scratch.path("whole.ply")});
  const Words job =
      bake_room + Words{"-o", scratch.path("parts.ply"), "--checkpoint", scratch.path("c")};
  const std::string fifth = std::to_string(whole["seconds"]["compute"].get<double>() / 5);
  std::uint64_t rays = 0;
  for (const int ranks : {2, 3})
    rays += record_of(job + Words{"--time-limit", fifth}, ranks, 75)["work"]["rays"]
                .get<std::uint64_t>();
  EXPECT_FALSE(std::filesystem::exists(scratch.path("parts.ply")));

  const auto rest = record_of(job + Words{"--isa", "portable"});
  EXPECT_EQ(rest["result"], whole["result"]);
  EXPECT_EQ(rays + rest["work"]["rays"].get<std::uint64_t>(), whole["work"]["rays"]);
  EXPECT_TRUE(read_file(scratch.path("parts.ply")) == read_file(scratch.path("whole.ply")));
  EXPECT_EQ(record_of(job)["work"]["rays"], 0);
  expect_refusal(job + Words{"--sky", "5"}, "another job's checkpoint");
}

TEST(RadiositySolve, TheKernelsAgreeOnARoom) {
  const auto tuned = record_of(bake_room)["result"]["objects"];
  const auto reference = record_of(bake_room + Words{"--kernel", "reference"})["result"]["objects"];
  ASSERT_EQ(tuned.size(), 13U);
  for (std::size_t index = 0; index < tuned.size(); ++index) {
    const double expected = reference[index]["radiosity"][1];
    EXPECT_NEAR(tuned[index]["radiosity"][1], expected, 0.02 * expected) << tuned[index]["name"];
  }
}

TEST(RadiositySolve, ANameStaysTextInTheTable) {
  const Scratch scratch;
  const auto record = record_of({"radiosity", "solve", squares(scratch, "=SUM(1,2)", "5 6 7 8"),
                                 "--objects-csv", scratch.path("o.csv")});
  EXPECT_EQ(record["result"]["objects"][1]["name"], "=SUM(1,2)");
  EXPECT_THAT(read_file(scratch.path("o.csv")), HasSubstr("\n\"'=SUM(1,2)\",1,0.09"));
}

TEST(RadiositySolve, NamesStayDistinctAndCanBeExcludedAsShown) {
  const Scratch scratch;
  const Words job{"radiosity", "solve", "--quality", "draft",
                  squares(scratch, "caf\xe9", "5 6 7\no caf\xe8\nf 5 7 8\no caf\\xe9\nf 1 5 6")};
  const auto names_in = [](const nlohmann::json& record) {
    Words names;
    for (const auto& object : record["result"]["objects"]) names.push_back(object["name"]);
    return names;
  };
  EXPECT_EQ(names_in(record_of(job)), (Words{"lamp", R"(caf\xe9)", R"(caf\xe8)", R"(caf\x5cxe9)"}));
  EXPECT_EQ(names_in(record_of(job + Words{"--exclude", R"(caf\xe9)", "--exclude", "caf\xe8"})),
            (Words{"lamp", R"(caf\x5cxe9)"}));
}

TEST(RadiositySolve, ReportsALitBackBesideItsFront) {
  const Scratch scratch;
  const auto lid_with = [&](const std::string& corners) {
    return record_of(
        {"radiosity", "solve", squares(scratch, "lid", corners)})["result"]["objects"][1];
  };
  const auto facing = lid_with("5 6 7 8");
  const auto turned = lid_with("8 7 6 5");
  EXPECT_FALSE(facing.contains("back"));
  EXPECT_EQ(turned["radiosity"][0], 0);
  EXPECT_EQ(turned["back"]["area"], facing["area"]);
  EXPECT_NEAR(turned["back"]["radiosity"][0].get<double>() / facing["radiosity"][0].get<double>(),
              1, 0.01);
}

TEST(RadiositySolve, NoOutputReplacesAFileThatTheSceneNames) {
  const Scratch scratch;
  const std::string texture = scratch.file("wood.png", "precious");
  const std::string library = scratch.file("s.mtl", "newmtl wood\nKe 1 1 1\nmap_Kd wood.png\n");
  const std::string scene =
      scratch.file("s.obj", "mtllib s.mtl\nusemtl wood\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  expect_refusal({"radiosity", "solve", scene, "-o", texture}, "the input uses this file");
  expect_refusal({"radiosity", "solve", scene, "--trace", library}, "the input uses this file");
#ifdef TESSARUN_HAS_RENDERING
  expect_refusal({"render", "run", scene, "-o", texture}, "the input uses this file");
#endif
  EXPECT_TRUE(read_file(texture) == "precious");
}

TEST(RadiositySolve, RefusesAHugeSceneWithoutReadingIt) {
  const Scratch scratch;
  const std::string scene = scratch.file("s.obj", "");
  std::filesystem::resize_file(scene, std::uintmax_t{5} << 30);
  const Finished finished = Running({"-c", R"(ulimit -v 2000000; exec "$0" radiosity solve "$1")",
                                     TESSARUN_PROGRAM, scene},
                                    alone, "bash")
                                .wait();
  EXPECT_EQ(finished.exit_code, 2);
  EXPECT_THAT(finished.errors, testing::HasSubstr("over the limit of 4 GiB"));
}

TEST(RadiositySolve, RefusesWhatItCannotDo) {
  const Scratch scratch;
  const Words job{"radiosity", "solve", squares(scratch, "lid", "5 6 7 8")};
  expect_refusal(job + Words{"--exclude", "lamp"}, "no light", 2);
  expect_refusal(job + Words{"--sun", "0,0,0"}, "direction to the sun");
  expect_refusal(job + Words{"-o", scratch.path("lit.fbx")}, ".ply");
  expect_refusal(job + Words{"--sensors-csv", scratch.path("s.csv")}, "--sensors FILE");
}

}  // namespace
}  // namespace tessarun::test
