#include <gmock/gmock.h>

#include <cmath>

#include "common/puzzle/boards/verdict.hpp"
#include "common/puzzle/cut.hpp"
#include "common/puzzle/expected_solutions.hpp"
#include "common/puzzle/generator.hpp"
#include "common/puzzle/heuristic/search.hpp"
#include "common/puzzle/kernel.hpp"
#include "common/puzzle/planner.hpp"
#include "common/puzzle/promising.hpp"
#include "support/puzzles.hpp"

namespace tessarun::test {
namespace {

using namespace puzzle;
using heuristic::HeuristicSearch;

HeuristicSearch::Result attempt(const Puzzle& puzzle, const Hints& hints, std::uint32_t width,
                                std::uint64_t number = 0, int best_score = -1) {
  const HeuristicSearch search({puzzle, hints});
  HeuristicSearch::Task task{number, width, best_score};
  HeuristicSearch::Result result;
  while (!search.advance(task, result, 1)) {
  }
  return result;
}

// With one colour every layout is a solution: 4! ways for the corners, 4! for the edges and 4 turns
// of the middle, over the board's 4 turns. Four corners of four colours make one ring in 4!.
TEST(ExpectedSolutions, AreExactWhereChanceHasNoPart) {
  KeyedRandom random(1);
  EXPECT_NEAR(expected_solutions(random_puzzle({3, 3}, 1, random), {}).value_or(0), 24 * 24, 1e-6);
  const Puzzle ring{{2, 2}, {{0, 1, 2, 0}, {0, 0, 3, 1}, {2, 4, 0, 0}, {3, 0, 0, 4}}};
  EXPECT_NEAR(expected_solutions(ring, {}).value_or(0), 0.25, 1e-9);
}

// Six loose sides pair up in 6! / (3! 2^3) = 15 ways. With two left loose, there is 1.
TEST(Pairings, FollowTheNumberOfWaysToMatchAColour) {
  std::array<Stock, 2> stocks{Stock{0, 0}, Stock{6, 6}};
  constexpr Colour unmet = Pairings::unmet;
  EXPECT_NEAR(Pairings::table().place(stocks.data(), {1, 1, 1, 1}, {1, unmet, unmet, 1}),
              std::log(1.0 / 15), 1e-5);
  EXPECT_EQ(stocks[1].sides, 2);
  EXPECT_EQ(stocks[1].spare, 2);
}

TEST(BeamSearch, GivesALegalBoardOfAnyShapeAndKeepsItsHint) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    KeyedRandom random(seed, {4});
    const Size size{1 + random.below(16), 1 + random.below(16)};
    const Puzzle puzzle = random_puzzle(size, 1 + random.below(40), random);
    Hints hints;
    const int cell = random.below(size.cells());
    for (std::uint8_t piece = 0; hints.empty(); ++piece) {
      if (const int turns = turns_to_fit(puzzle.pieces[piece], size.rim_at(cell)); turns >= 0)
        hints.push_back({cell, {piece, static_cast<std::uint8_t>(turns)}});
    }
    auto found = attempt(puzzle, hints, 1 + random.below(40), seed);
    const Verdict verdict = judge(found.best, puzzle, hints);
    ASSERT_THAT(verdict.faults, testing::IsEmpty()) << seed;
    EXPECT_EQ(verdict.pieces_placed, size.cells());
    EXPECT_EQ(verdict.matched_edges, found.score);
    EXPECT_THAT(found.yield, testing::ElementsAre(testing::Pair(found.score, 1)));
  }
}

TEST(BeamSearch, DoesBetterTheWiderItIs) {
  const Puzzle puzzle = generate({.size = {12, 12}, .colours = 17, .frame_colours = 4}).puzzle;
  EXPECT_GE(attempt(puzzle, {}, 4000).score, attempt(puzzle, {}, 4).score + 5);
}

TEST(BeamSearch, KeepsOnlyExactBoardsWhenASolutionIsAllThatBeatsTheBest) {
  const Puzzle puzzle = generate({.size = {5, 5}, .colours = 7}).puzzle;
  EXPECT_EQ(attempt(puzzle, {}, 20'000, 0, 38).score, 40);
  EXPECT_THAT(attempt(puzzle, {}, 1, 0, 38).yield, testing::IsEmpty());
}

Findings search_in_turn(const Plan& plan, std::vector<Task> tasks, bool stops_at_first) {
  const Kernel kernel({plan, 0}, supported_isas().back());
  Findings found;
  for (Task& task : tasks) {
    while ((!stops_at_first || found.pictures == 0) && !kernel.advance(task, found, 1 << 16)) {
    }
  }
  return found;
}

TEST(PromisingTasks, ReachASolutionSoonerThanThePlainOrder) {
  double log_gain = 0;
  for (std::uint64_t seed = 1; seed <= 8; ++seed) {
    const Plan plan =
        make_plan(generate({.size = {7, 7}, .colours = 9, .frame_colours = 3, .seed = seed}).puzzle,
                  Method::tuned, 1);
    log_gain += std::log(search_in_turn(plan, cut_at(plan, 1).tasks, true).nodes) -
                std::log(search_in_turn(plan, promising_tasks(plan), true).nodes);
  }
  EXPECT_GT(std::exp(log_gain / 8), 1.5);
}

TEST(PromisingTasks, MissNoSolution) {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    KeyedRandom random(seed, {5});
    const Size size{1 + random.below(7), 1 + random.below(6)};
    const Plan plan = make_plan(random_puzzle(size, 2 + size.cells() / 8 + random.below(2), random),
                                Method::tuned, seed);
    EXPECT_GE(search_in_turn(plan, promising_tasks(plan), false).pictures,
              search_in_turn(plan, cut_at(plan, 1).tasks, false).pictures)
        << seed;
  }
}

}  // namespace
}  // namespace tessarun::test
