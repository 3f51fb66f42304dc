#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <regex>

#include "common/io/files.hpp"
#include "e2e/program.hpp"

namespace tessarun::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using testing::HasSubstr;

const Words small_life{"--", "life", "run", "--size", "200x200", "--generations", "50"};
const Words swept_life{"--", "life", "run", "--size", "2000x2000", "--generations", "{steps}"};

class Studies : public testing::Test {
 protected:
  [[nodiscard]] Words study(const Words& flags, int repeats = 1) const {
    return Words{"study",    "run",  "-o",       folder,
                 "--mpirun", MPIRUN, "--repeat", std::to_string(repeats)} +
           flags;
  }

  [[nodiscard]] static json result_of(const Words& words, int exit_code = 0) {
    const Finished finished = run(Words{"--json"} + words);
    EXPECT_EQ(finished.exit_code, exit_code) << finished.errors;
    return finished.record()["result"];
  }

  /// Their paths and the times of their writing.
  [[nodiscard]] std::map<fs::path, fs::file_time_type> records() const {
    std::map<fs::path, fs::file_time_type> found;
    for (const auto& entry : fs::directory_iterator(folder + "/runs")) {
      if (entry.path().extension() == ".json" && !entry.path().stem().has_extension())
        found[entry.path()] = entry.last_write_time();
    }
    return found;
  }

  Scratch scratch;
  std::string folder = scratch.path("my $study");
};

TEST_F(Studies, SweepRanksThreadsAndFlagsAndAddTheBaseline) {
  const json result = result_of(
      study(Words{"--ranks", "2,3", "--threads", "1,2", "--vary", "halo-depth=1,8"} + small_life));
  EXPECT_EQ(result["runs"], 9);
  EXPECT_EQ(result["results_agree"], true);
  EXPECT_EQ(result["settings"][0]["cores"], 1);
  EXPECT_EQ(result["settings"][0]["efficiency"], 1);
  std::set<std::tuple<std::size_t, int, int>> seen;
  for (const auto& [path, time] : records()) {
    const json record = json::parse(read_file(path));
    seen.emplace(record["ranks"].size(), record["ranks"][0]["threads"],
                 record["work"]["halo_depth"]);
  }
  EXPECT_THAT(seen,
              testing::IsSupersetOf({std::tuple{2U, 1, 1}, {2U, 2, 8}, {3U, 1, 8}, {3U, 2, 1}}));
  EXPECT_THAT(read_file(folder + "/results.csv"),
              testing::StartsWith("ranks,threads,nodes,cores,\"vary_halo-depth\",seconds,"));
}

TEST_F(Studies, MarkMoreThreadsThanCpus) {
  const std::string too_many = std::to_string(sysconf(_SC_NPROCESSORS_ONLN) + 1);
  const json settings =
      result_of(study(Words{"--threads", "1," + too_many} + small_life))["settings"];
  EXPECT_EQ(settings[0]["oversubscribed"], false);
  EXPECT_EQ(settings[1]["oversubscribed"], true);
}

TEST_F(Studies, GrowTheProblemForWeakScaling) {
  const json result = result_of(study(
      {"--ranks", "1,3", "--", "life", "run", "--size", "100x{70*cores}", "--generations", "10"}));
  EXPECT_EQ(result["results_agree"], true);
  std::set<int> updates;
  for (const auto& [path, time] : records())
    updates.insert(json::parse(read_file(path))["work"]["cell_updates"].get<int>());
  EXPECT_THAT(updates, testing::ElementsAre(70'000, 210'000));
}

TEST_F(Studies, TakeTheLauncherFromTheFlagThenFromTheEnvironment) {
  const auto launcher_with = [&](const std::string& variable, const Words& flags) {
    const Words words = Words{"TESSARUN_MPIRUN=" + variable, TESSARUN_PROGRAM, "--json"} +
                        Words{"study", "run", "--dry-run", "--ranks", "2", "-o", folder} + flags;
    return Running(words + small_life, alone, "env").wait().record()["result"]["commands"][0][0];
  };
  EXPECT_EQ(launcher_with("echo", {"--mpirun", "true"}), "true");
  EXPECT_EQ(launcher_with("echo", {}), "echo");
  EXPECT_EQ(launcher_with("", {}), "mpirun");
}

TEST_F(Studies, ContinueAfterASignalAndTakeMoreRepeats) {
  const Words words = Words{"--ranks", "1,2"} + small_life;
  const Running first(study(words, 4), alone);
  const json dry = result_of(study(Words{"--dry-run"} + words, 4));
  const std::string trace = dry["commands"][0].back();
  first.signal_after(trace.substr(trace.find('=') + 1), SIGINT);
  EXPECT_EQ(first.wait().exit_code, 75);
  const auto before = records();
  EXPECT_EQ(result_of({"study", "report", folder})["pending"], 8 - before.size());

  EXPECT_EQ(result_of(study(words, 5))["runs"], 10);
  EXPECT_THAT(records(), testing::IsSupersetOf(before));
  EXPECT_EQ(result_of(study(Words{"--ranks", "3"} + small_life))["runs"], 15);
  expect_refusal(study(words + Words{"--rule", "B36/S23"}), "its command is");
  expect_refusal(study(Words{"--warm-up", "1"} + words), "it has 0 warm-ups");
  expect_refusal(study(Words{"--bind", "core"} + words, 5), "holds another study");
  fs::remove(folder + "/study.json");
  expect_refusal(study(words), "belongs to no study.json");
}

TEST_F(Studies, TuningThatFollowsTheRanksLeavesTheScalingStrong) {
  const json settings = result_of(study(Words{"--ranks", "1,2", "--vary", "k=1,2"} + small_life +
                                        Words{"--halo-depth", "{{k}*ranks}"}))["settings"];
  ASSERT_EQ(settings.size(), 4U);
  EXPECT_EQ(settings[1]["baseline_seconds"], settings[3]["baseline_seconds"]);
  EXPECT_TRUE(settings[3]["karp_flatt"].is_number());
}

TEST_F(Studies, ShowFailedRunsAndRetryThemWhenAsked) {
  const std::string pattern = scratch.file("=1+1 <b>;.rle", "x = 1, y = 1, rule = WireWorld\nA!");
  const Words words{"--vary", "file=" + pattern, "--", "life", "run", "{file}"};
  EXPECT_EQ(result_of(study(words), 1)["settings"][0]["status"], "failed");
  EXPECT_THAT(read_file(folder + "/report.html"),
              testing::AllOf(HasSubstr("WireWorld"), testing::Not(HasSubstr("<b>;"))));
  write_file(pattern, "3o!");
  EXPECT_EQ(result_of(study(words), 1)["failed"], 1);
  EXPECT_EQ(result_of(study(Words{"--retry-failed"} + words))["runs"], 1);
}

TEST_F(Studies, EndARunAtItsLimit) {
  const Finished finished =
      run(study(Words{"--run-limit", "0.5", "--vary", "steps=1000000000"} + swept_life));
  EXPECT_EQ(finished.exit_code, 1);
  EXPECT_THAT(finished.out, HasSubstr("1 FAILED"));
  EXPECT_THAT(finished.errors, HasSubstr("passed the --run-limit"));
}

TEST_F(Studies, NoticeResultsThatDiffer) {
  const Words words{"--", "life", "run", scratch.file("p.rle", "3o!")};
  EXPECT_EQ(result_of(study(words))["results_agree"], true);
  const std::string record = records().begin()->first;
  write_file(record, std::regex_replace(read_file(record), std::regex(R"("population": 3)"),
                                        R"("population": 4)"));
  EXPECT_EQ(result_of(study(words, 2), 1)["results_agree"], false);
}

TEST_F(Studies, FlagARunWithLessCpuTimeThanItWasBusyFor) {
  ASSERT_EQ(result_of(study(small_life))["settings"][0]["contended"], false);
  json record = json::parse(read_file(records().begin()->first));
  record["ranks"][0].update({{"busy_seconds", 2}, {"cpu_seconds", 1}});
  write_file(records().begin()->first, record.dump());
  EXPECT_EQ(result_of({"study", "report", folder})["settings"][0]["contended"], true);
}

TEST_F(Studies, AreReportedTogetherWithTheirProvenance) {
  const std::string pattern = scratch.file("p.rle", "3o!");
  EXPECT_EQ(result_of(study({"--vary", "generations=1,2", "--", "life", "run", pattern}))["runs"],
            2);
  const std::string first = std::exchange(folder, scratch.path("other"));
  EXPECT_EQ(result_of(study(small_life))["runs"], 1);
  expect_refusal({"study", "report", first, folder}, "with -o");
  expect_refusal({"study", "report", folder, "-o", first}, "own report would be lost");
  const json settings =
      result_of({"study", "report", first, folder + "/", "-o", scratch.path("both")})["settings"];
  ASSERT_EQ(settings.size(), 3U);
  EXPECT_EQ(settings[2]["study"], folder);
  EXPECT_GT(settings[2]["whole_seconds"], settings[2]["seconds"]);
  const std::string page = read_file(scratch.path("both/report.html"));
  for (const std::string& fact :
       Words{"--vary=generations=1,2 -- life run", "Compiler", "Host of rank 0", pattern + " ("})
    EXPECT_THAT(page, HasSubstr(fact));
}

TEST_F(Studies, KeepUsersTextAsTextInTheTable) {
  static_cast<void>(scratch.file("=a,b.rle", "3o!"));
  const std::string config = scratch.file("s.toml", R"(command = ["life", "run", "{f}"]
vary = ['f==a\,b.rle'])");
  EXPECT_EQ(result_of(study({"--config", config}))["runs"], 1);
  EXPECT_THAT(read_file(folder + "/results.csv"), HasSubstr(R"(,"'=a,b.rle",)"));
}

TEST_F(Studies, GiveEachRunOutputsOfItsOwn) {
  const std::string blinker = scratch.file("in.rle", "3o!");
  const json result = result_of(study(
      {"--vary", "generations=1,2", "--", "life", "run", blinker, "-o", scratch.path("end.rle")}));
  EXPECT_FALSE(fs::exists(scratch.path("end.rle")));
  std::multiset<std::string> ends;
  for (const auto& [name, content] : files_in(folder)) {
    if (name.ends_with(".files/end.rle"))
      ends.insert(content.substr(content.rfind('\n', content.size() - 2)));
  }
  EXPECT_EQ(ends.size(), result["runs"]);
  EXPECT_THAT(std::set(ends.begin(), ends.end()), testing::ElementsAre("\n3o!\n", "\no$o$o!\n"));
}

TEST_F(Studies, AreNotContinuedOnceAnInputHasChanged) {
  const Words words =
      study({"--", "life", "run", "--config", scratch.file("life.toml", "file = 'in.rle'")});
  for (const auto& [name, text] :
       {std::pair{"in.rle", "4o!"}, {"life.toml", "file = 'in.rle'\ngenerations = 5"}}) {
    std::ignore = scratch.file("in.rle", "3o!");
    EXPECT_EQ(result_of(words)["failed"], 0);
    std::ignore = scratch.file(name, text);
    expect_refusal(words, std::string(name) + " changed");
  }
}

TEST_F(Studies, AreCheckedBeforeAnythingRuns) {
  expect_refusal(study(Words{"--vary", "halo-dpeth=1,2"} + small_life), "--help lists the options");
  expect_refusal(study(Words{"--vary", "halo-depth=1,999"} + small_life), "from 1 to 64");
  expect_refusal(study({"--", "puzzle", "solve", "nowhere.txt"}), "No such file");
  expect_refusal(study(small_life + Words{"--checkpoint", scratch.path("c")}), "would resume");
  expect_refusal(study(Words{"--ranks", "1,,2"} + small_life), "whole number");
  expect_refusal(study(Words{"--launcher", "srun"} + small_life), "inside an allocation");
  expect_refusal(study(Words{"--exclusive"} + small_life), "is for --launcher slurm");
  expect_refusal(study(Words{"--dry-run", "--launcher", "simulate", "--threads", "2"} + small_life),
                 "one thread each");
  expect_refusal(
      study(Words{"--full", "--config", scratch.file("s.toml", "ranks = 2")} + small_life),
      "no [full] section");
  expect_refusal(study(small_life), "without mpirun", 2);
  expect_refusal({"study", "report", folder}, "no study here");
  EXPECT_FALSE(fs::exists(folder));
}

TEST_F(Studies, AllReadyMadeOnesPassADryRunAtBothSizes) {
  int studies = 0;
  for (const auto& entry : fs::directory_iterator(source_path("configs/studies"))) {
    if (entry.path().extension() != ".toml") continue;
#ifndef TESSARUN_HAS_RENDERING
    if (entry.path().filename().string().starts_with("r")) continue;
#endif
    SCOPED_TRACE(entry.path());
    const Words words = study({"--dry-run", "--config", entry.path()});
    EXPECT_NE(result_of(words)["commands"], result_of(words + Words{"--full"})["commands"]);
    ++studies;
  }
  EXPECT_GE(studies, 9);
}

#ifdef TESSARUN_CAN_SIMULATE

TEST_F(Studies, SimulatedRanksFindWhatRealOnesDo) {
  const std::string pieces =
      scratch.file("a board's pieces.txt", read_file(source_path("tests/data/pieces-6x5.txt")));
  const json result = result_of(study({"--launcher", "simulate", "--ranks", "3,40",
                                       "--ranks-per-node", "8", "--", "puzzle", "solve", pieces}));
  EXPECT_EQ(result["settings"][2]["nodes"], 5);
  EXPECT_EQ(result["settings"][2]["simulated"], true);
  EXPECT_EQ(result["settings"][2]["oversubscribed"], false);
  const json real = record_of({"puzzle", "solve", pieces})["result"];
  for (const auto& [path, time] : records())
    EXPECT_EQ(json::parse(read_file(path))["result"], real);
}

TEST_F(Studies, ASimulationThatOutgrowsTheMemoryIsEnded) {
  rlimit before{};
  getrlimit(RLIMIT_RSS, &before);
  const rlimit tight{1 << 20, before.rlim_max};
  setrlimit(RLIMIT_RSS, &tight);
  const Finished finished = run(study({"--launcher", "simulate", "--ranks", "4", "--no-baseline",
                                       "--", "puzzle", "solve", small_puzzle}));
  setrlimit(RLIMIT_RSS, &before);
  EXPECT_NE(finished.exit_code, 0);
  EXPECT_THAT(finished.errors, HasSubstr("simulate fewer ranks"));
}

// 50 exchanges of halos, each of which must cross the network once, and the few meetings with which
// the ranks begin and end. The time is the model's.
TEST_F(Studies, SimulatedTimeFollowsTheDescribedLatency) {
  const json result = result_of(study(Words{"--launcher", "simulate", "--latency", "100000,200000",
                                            "--core-speed", "1000", "--ranks", "4"} +
                                      small_life + Words{"--halo-depth", "1"}));
  EXPECT_EQ(result["results_agree"], true);
  const double seconds = result["settings"][1]["seconds"];
  EXPECT_THAT(seconds, testing::AllOf(testing::Gt(5.0), testing::Lt(7.0)));
  EXPECT_NEAR(result["settings"][2]["seconds"], 2 * seconds, 0.2);
  EXPECT_EQ(result["settings"][2]["vary_latency_us"], "200000");
}

#endif

TEST(Traces, HoldEveryTask) {
  const Scratch scratch;
  const json record =
      record_of({"puzzle", "solve", source_path("configs/puzzle-small.txt"), "--cut-level", "1",
                 "--threads", "2", "--trace", scratch.path("t.json")},
                2);
  std::map<int, double> active_seconds;
  int splits = 0;
  const json trace = json::parse(read_file(scratch.path("t.json")));
  for (const json& event : trace["traceEvents"]) {
    if (event.value("cat", "") == "split") splits += event["args"]["count"].get<int>();
    if (event.value("cat", "") != "task") continue;
    active_seconds[event["pid"]] += event["args"]["active_us"].get<double>() / 1e6;
    EXPECT_GE(event["ts"], 0);
  }
  EXPECT_GE(splits, 3);
  EXPECT_EQ(splits, record["work"]["splits"]);
  for (const json& rank : record["ranks"]) {
    EXPECT_NEAR(active_seconds[rank["rank"]] / 2, rank["busy_seconds"], 1e-4);

    EXPECT_GT(rank["communication_seconds"], 0);
  }
}

// Each of 20 generations sends the neighbour two rows of 6400 cells, at a bit a cell.
TEST(Traces, SayWhoGotEachMessageAndHowLongItWas) {
  const Scratch scratch;
  record_of({"life", "run", "--size", "6400x64", "--boundary", "torus", "--generations", "20",
             "--halo-depth", "1", "--engine", "dense", "--decomposition", "strips", "--threads",
             "1", "--trace", scratch.path("t.json")},
            2);
  std::array<std::int64_t, 2> sent{};
  std::array<std::int64_t, 2> received{};
  const json trace = json::parse(read_file(scratch.path("t.json")));
  for (const json& event : trace["traceEvents"]) {
    if (event.value("cat", "") != "message" || event["args"]["peer"].is_null()) continue;
    EXPECT_NE(event["args"]["peer"], event["pid"]);
    sent.at(event["pid"]) += event["args"]["sent_bytes"].get<std::int64_t>();
    received.at(event["pid"]) += event["args"]["received_bytes"].get<std::int64_t>();
  }
  for (const std::int64_t bytes : {sent[0], sent[1], received[0], received[1]}) {
    EXPECT_GE(bytes, 20 * 2 * 800);
    EXPECT_LT(bytes, 30 * 2 * 800);
  }
}

}  // namespace
}  // namespace tessarun::test
