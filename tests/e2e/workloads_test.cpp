// What holds for all four workloads.
#include <gmock/gmock.h>
#include <sys/resource.h>

#include <chrono>

#include "common/io/files.hpp"
#include "e2e/program.hpp"

namespace tessarun::test {
namespace {

using nlohmann::json;

TEST(Phases, CoverEachRunInItsRecordAndItsTrace) {
  for (const Words& job : small_jobs()) {
    SCOPED_TRACE(job[0]);
    const Scratch scratch;
    const json record = record_of(job + Words{"--output-dir", scratch.path(), "--checkpoint",
                                              scratch.path("c"), "--trace", scratch.path("t.json")},
                                  2);
    std::map<std::string, double> traced;
    const json trace = json::parse(read_file(scratch.path("t.json")));
    for (const json& event : trace["traceEvents"]) {
      if (event.value("cat", "") == "phase")
        traced[event["name"]] += event["args"]["active_us"].get<double>() / 1e6;
    }
    double total = 0;
    for (const auto& [name, seconds] : record["phases"].items()) total += seconds.get<double>();
    EXPECT_NEAR(total, record["seconds"]["total"], 1e-6);
    for (const std::string name : {"read", "distribute", "save", "write"}) {
      EXPECT_GT(traced[name], 0) << name;
      total -= record["phases"][name].get<double>();
      traced.erase(name);
    }
    EXPECT_NEAR(total, record["seconds"]["compute"], 1e-6);
    for (const auto& [name, seconds] : traced) EXPECT_NEAR(seconds, record["phases"][name], 1e-5);
    EXPECT_EQ(traced.contains("plan"), job[0] != "life" && job[1] != "annual");
  }
}

// The board takes two bits a cell.
TEST(RunRecord, HasTheCpuTimeAndMemoryThatTheSystemCounted) {
  const auto children_seconds = [] {
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           1e-6 * static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
  };
  const double before = children_seconds();
  const json rank = record_of({"life", "run", "--size", "20000x20000", "--generations", "200",
                               "--threads", "2"})["ranks"][0];
  EXPECT_THAT(rank["cpu_seconds"].get<double>() / (children_seconds() - before),
              testing::AllOf(testing::Gt(0.7), testing::Le(1.001)));
  EXPECT_THAT(rank["peak_memory_bytes"].get<double>(),
              testing::AllOf(testing::Gt(1e8), testing::Lt(2e8)));
}

TEST(Checkpoints, ARefusalNamesTheFieldAndBothValues) {
  const Scratch scratch;
  const std::string box = scratch.file("box.obj", read_file(source_path("tests/data/box.obj")));
  const std::string materials = read_file(source_path("tests/data/box.mtl"));
  const Words bake{"radiosity", "solve", box, "--tolerance", "0.3"};
  const Words film{"render", "run", box, "--frames", "2", "--size", "16x16"};
  const Words life{"life", "run"};
  const Words search{"puzzle", "solve", small_puzzle};
  const auto refuses = [&](const Words& job, const Words& change, const std::string& cause,
                           const std::string& note = "") {
    const Words checkpoint{"--checkpoint", scratch.path(job[0])};
    std::ignore = scratch.file("box.mtl", materials);
    record_of(job + checkpoint);
    std::ignore = scratch.file("box.mtl", materials + note);
    expect_refusal(job + change + checkpoint, cause);
  };
  refuses(search, {"--part", "1/2"}, "--part was not given, and is now 1/2");
  refuses(life, {"--rule", "B36/S23"}, "the rule was B3/S23, and is now B36/S23");
  refuses(life, {"--seed", "2"}, "--seed was 1, and is now 2");
  refuses(bake, {"--sky", "5"}, "--sky was 0,0,0, and is now 5,5,5");
  refuses(bake, {}, "the hash of box.mtl was", "Kd 0.1\n");
  refuses(film, {}, "the hash of box.mtl was", "Kd 0.1\n");
  for (const auto& [flag, value] : {std::pair{"--samples", "2"},
                                    {"--exposure", "1"},
                                    {"--white", "3"},
                                    {"--ambient", "1"},
                                    {"--fov", "20"},
                                    {"--fps", "10"},
                                    {"--lights", "3"},
                                    {"--kernel", "reference"},
                                    {"--path", "fly"},
                                    {"--size", "8x8"}})
    refuses(film, {flag, value}, std::string(flag) + " was ");
}

}  // namespace
}  // namespace tessarun::test
