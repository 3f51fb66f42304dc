#include <fmt/core.h>
#include <gmock/gmock.h>

#include "common/io/files.hpp"
#include "e2e/program.hpp"

namespace tessarun::test {
namespace {

using nlohmann::json;

json puzzle_result_of(const Words& words, int ranks = alone) {
  return record_of(Words{"puzzle"} + words, ranks)["result"];
}

TEST(PuzzleTools, PartsAddUpWhateverTheSeedAndRanks) {
  const json whole = record_of({"puzzle", "solve", small_puzzle});
  int solutions = 0;
  std::uint64_t nodes = 0;
  std::set<std::string> partitions;
  for (int part = 1; part <= 3; ++part) {
    const json record = record_of({"puzzle", "solve", small_puzzle, "--part",
                                   fmt::format("{}/3", part), "--seed", std::to_string(7 * part)},
                                  part - 1);
    solutions += record["result"]["solutions"].get<int>();
    nodes += record["work"]["nodes"].get<std::uint64_t>();
    partitions.insert(record["result"]["partition"]);
  }
  EXPECT_EQ(solutions, whole["result"]["solutions"]);
  EXPECT_EQ(nodes, whole["work"]["nodes"]);
  EXPECT_EQ(partitions.size(), 1U);
  expect_refusal({"puzzle", "solve", small_puzzle, "--part", "0/3"}, "I from 1 to N");
}

TEST(PuzzleTools, AnyStopsInATreeTooLargeToFinish) {
  const Scratch scratch;
  puzzle_result_of({"generate", "--size", "8x8", "--colours", "6", "-o", scratch.path("p")});
  const json found =
      puzzle_result_of({"solve", scratch.path("p"), "--any", "--solutions", scratch.path("s")}, 3);
  EXPECT_EQ(found["solutions"], 1);
  EXPECT_EQ(puzzle_result_of({"verify", scratch.path("p"), scratch.path("s")})["valid"], true);
  EXPECT_EQ(puzzle_result_of({"verify", scratch.path("p"), found["link"]})["valid"], true);
  EXPECT_EQ(puzzle_result_of({"show", found["link"], "--pieces", scratch.path("p")})["board"],
            found["board"]);
}

TEST(PuzzleTools, VerifyCountsRepeatedBoards) {
  const Scratch scratch;
  puzzle_result_of({"solve", small_puzzle, "--solutions", scratch.path("all")});
  EXPECT_EQ(puzzle_result_of({"verify", small_puzzle, scratch.path("all")})["repeats"], 0);
  const std::string all = read_file(scratch.path("all"));
  const std::string first = all.substr(0, all.find('\n') + 1);
  const json verdict =
      puzzle_result_of({"verify", small_puzzle, scratch.file("joined", first + all + first)});
  EXPECT_EQ(verdict["repeats"], 2);
  EXPECT_EQ(verdict["valid"], true);
}

TEST(PuzzleTools, VerifyFailsOnAnIllegalBoardButNotOnAPartialOne) {
  const Scratch scratch;
  const std::string pieces = scratch.file("p", "0 1 2 0\n0 0 3 1\n2 4 0 0\n3 0 0 4");
  const std::string partial = "[[[1,0,1,2,0],null],[null,null]]\n";
  const std::string twice = "[[[1,0,1,2,0],[1,0,0,1,2]],[null,null]]\n";
  EXPECT_EQ(puzzle_result_of({"verify", pieces, scratch.file("b", partial)})["illegal"], 0);
  const json verdict =
      record_of({"puzzle", "verify", pieces, scratch.file("b", partial + twice + partial)}, alone,
                1)["result"];
  EXPECT_EQ(verdict["illegal"], 1);
  EXPECT_EQ(verdict["board_number"], 2);
  EXPECT_EQ(verdict["faults"].size(), 1U);
}

TEST(PuzzleTools, AnEstimateIsNearTheTruthAndTheSameOnAnyRanks) {
  const json truth = record_of({"puzzle", "solve", small_puzzle});
  const json record = record_of({"puzzle", "estimate", small_puzzle});
  const json& estimate = record["result"];
  EXPECT_NEAR(estimate["nodes"].get<double>() / truth["work"]["nodes"].get<double>(), 1, 0.05);
  EXPECT_NEAR(estimate["solutions"].get<double>() / truth["result"]["solutions"].get<double>(), 1,
              0.2);
  EXPECT_LT(estimate["nodes_interval"][0], estimate["nodes_interval"][1]);
  EXPECT_GT(record["seconds"]["predicted"], record["seconds"]["predicted_on_cores"]);
  EXPECT_EQ(puzzle_result_of({"estimate", small_puzzle}, 3), estimate);
  EXPECT_EQ(puzzle_result_of({"levels", small_puzzle})["levels"].back()["level"], 30);
}

TEST(PuzzleTools, AnEstimateSaysWhenItFallsBackOnTheFormula) {
  const Scratch scratch;
  EXPECT_EQ(puzzle_result_of({"estimate", small_puzzle})["solutions_method"], "sample");
  puzzle_result_of({"generate", "--size", "11x11", "--colours", "19", "--frame-colours", "5", "-o",
                    scratch.path("p")});
  const json estimate = puzzle_result_of({"estimate", scratch.path("p"), "--trials", "2"});
  EXPECT_EQ(estimate["solutions_method"], "formula");
  EXPECT_GT(estimate["solutions"], 0);
}

// With one colour there are 4! 56! 196! 4^195 solutions, a number of 560 digits.
TEST(PuzzleTools, AnEstimateBeyondItsRangeHasNoUpperBound) {
  std::string pieces = "16 16\n";
  for (int piece = 0; piece < 256; ++piece)
    pieces += piece < 4 ? "0 0 1 1\n" : piece < 60 ? "0 1 1 1\n" : "1 1 1 1\n";
  const Scratch scratch;
  const json estimate = puzzle_result_of({"estimate", scratch.file("p", pieces), "--trials", "2"});
  EXPECT_GT(estimate["solutions"], 1e299);
  EXPECT_TRUE(estimate["solutions_interval"][1].is_null());
}

TEST(PuzzleTools, ASearchsYieldAddsUpOverTheRunsOfACheckpoint) {
  const Scratch scratch;
  puzzle_result_of({"generate", "--size", "12x11", "--colours", "17", "--frame-colours", "4", "-o",
                    scratch.path("p")});
  std::uint64_t attempts = 0;
  for (int run = 0; run < 2; ++run) {
    const json work = record_of({"puzzle", "search", scratch.path("p"), "--time-limit", "0.5",
                                 "--beam-width", "20", "--checkpoint", scratch.path("c")})["work"];
    attempts += work["attempts"].get<std::uint64_t>();
    std::uint64_t listed = 0;
    for (const json& row : work["yield"]) {
      listed += row["attempts"].get<std::uint64_t>();
      EXPECT_NEAR(row["per_core_hour"].get<double>() * work["core_hours"].get<double>(),
                  row["attempts"].get<double>(), 1e-3);
    }
    EXPECT_LE(listed, attempts);
    EXPECT_GT(listed, attempts * 3 / 4);
  }
  EXPECT_GT(attempts, 0U);
}

TEST(PuzzleTools, ASearchKeepsItsHintAndResumesFromItsBoard) {
  const Scratch scratch;
  const std::string board = scratch.path("p");
  puzzle_result_of({"generate", "--size", "12x11", "--colours", "17", "--frame-colours", "4", "-o",
                    board, "--solution", scratch.path("s")});
  const json planted = json::parse(read_file(scratch.path("s")));
  std::string hints = "row,column,piece,north,east,south,west\n";
  for (const auto& [row, column] : {std::pair{2, 3}, {9, 8}}) {
    const std::string cell = planted[row][column].dump();
    hints += fmt::format("{},{},{}\n", row + 1, column + 1, cell.substr(1, cell.size() - 2));
  }
  const Words input{board, "--hints", scratch.file("h.csv", hints)};
  const json first = puzzle_result_of(
      Words{"search"} + input + Words{"--target", "220", "-o", scratch.path("best")}, 2);
  const json verdict = puzzle_result_of(Words{"verify"} + input + Words{scratch.path("best")});
  EXPECT_GE(verdict["matched_edges"], 220);
  EXPECT_EQ(verdict["matched_edges"], first["matched_edges"]);
  EXPECT_EQ(verdict["faults"].size(), 0U);
  EXPECT_EQ(puzzle_result_of(Words{"search"} + input +
                             Words{"--time-limit", "0", "-o", scratch.path("best")}),
            first);
  expect_refusal({"puzzle", "search", small_puzzle, "-o", scratch.path("best")},
                 "name another file");
}

}  // namespace
}  // namespace tessarun::test
