#include <fmt/core.h>
#include <gmock/gmock.h>

#include <map>

#include "common/puzzle/cut.hpp"
#include "common/puzzle/generator.hpp"
#include "common/puzzle/inventory.hpp"
#include "common/puzzle/kernel.hpp"
#include "common/puzzle/planner.hpp"
#include "common/store/archive.hpp"
#include "support/puzzles.hpp"
#include "support/scratch.hpp"

namespace tessarun::test {
namespace {

using namespace puzzle;

/// Searches as a farm would: from a cut, in slices of all sizes, with splits, through bytes.
Findings search(const Plan& plan, Isa isa, std::uint64_t keep, KeyedRandom& random) {
  const Kernel kernel({plan, keep}, isa);
  Cut cut = cut_at(plan, 1 + random.below(4));
  Findings findings;
  findings.nodes = cut.nodes_above;
  while (!cut.tasks.empty()) {
    Task task = from_bytes<Task>(to_bytes(cut.tasks.back()));
    cut.tasks.pop_back();
    Findings part;
    while (!kernel.advance(task, part, std::uint64_t{1} << random.below(20))) {
      if (random.below(4) != 0) continue;
      if (auto gift = kernel.split(task)) cut.tasks.push_back(std::move(*gift));
    }
    Kernel::merge(findings, from_bytes<Findings>(to_bytes(part)));
  }
  return findings;
}

std::string count(const Puzzle& puzzle, Method method, Isa isa, KeyedRandom& random,
                  const Hints& hints = {}) {
  const Plan plan = make_plan(puzzle, method, random.next(), hints);
  return solution_count(plan, search(plan, isa, 0, random).pictures);
}

std::vector<Filling> list(const Puzzle& puzzle, Method method, std::uint64_t most,
                          KeyedRandom& random, const Hints& hints = {}) {
  const Plan plan = make_plan(puzzle, method, random.next(), hints);
  std::vector<Filling> boards;
  Lister(plan).expand(
      search(plan, supported_isas().back(), most, random).listed, most,
      [&](const Solution& solution) {
        Filling& board = boards.emplace_back();
        for (int cell = 0; cell < solution.cells(); ++cell) {
          const Sides sides = solution.sides(cell, puzzle.size);
          board.push_back({solution.piece(cell), sides[0], sides[1], sides[2], sides[3]});
        }
        return true;
      });
  return boards;
}

/// Small enough for all_fillings(), and rich in identical and symmetric pieces.
Puzzle small_puzzle(KeyedRandom& random) {
  const Size size{1 + random.below(4), 2 + random.below(3)};
  return random_puzzle(size, 1 + size.cells() / 7 + random.below(3), random);
}

/// Up to three pieces where `board` has them.
Hints hints_from(const Filling& board, const Puzzle& puzzle, KeyedRandom& random) {
  std::map<int, Hint> by_cell;
  for (int count = 1 + random.below(3); count > 0; --count) {
    const int cell = random.below(puzzle.size.cells());
    const auto [piece, n, e, s, w] = board[cell];
    const Sides sides{static_cast<Colour>(n), static_cast<Colour>(e), static_cast<Colour>(s),
                      static_cast<Colour>(w)};
    by_cell[cell] = {
        cell,
        {static_cast<std::uint8_t>(piece),
         static_cast<std::uint8_t>(turns_to_show(puzzle.pieces[piece], sides).value_or(0))}};
  }
  Hints hints;
  for (const auto& [cell, hint] : by_cell) hints.push_back(hint);
  return hints;
}

/// Brute force meets a symmetric piece in each of the turns that look alike, and a hint names one.
std::vector<Filling> fillings_with(const Hints& hints, const Puzzle& puzzle,
                                   std::vector<Filling> fillings) {
  std::size_t lookalikes = 1;
  for (const auto& [cell, placement] : hints) {
    const Sides sides = turned(puzzle.pieces[placement.piece], placement.turns);
    const std::array<int, 5> wanted{placement.piece, sides[0], sides[1], sides[2], sides[3]};
    std::erase_if(fillings, [&, at = cell](const Filling& board) { return board[at] != wanted; });
    lookalikes *= std::ranges::count(
        std::array{sides, turned(sides, 1), turned(sides, 2), turned(sides, 3)}, sides);
  }
  std::ranges::sort(fillings);
  std::vector<Filling> distinct;
  for (std::size_t index = 0; index < fillings.size(); index += lookalikes)
    distinct.push_back(fillings[index]);
  return distinct;
}

TEST(PuzzleSearch, HintsKeepExactlyTheFillingsThatHaveThem) {
  for (std::uint64_t seed = 0; seed < 80; ++seed) {
    SCOPED_TRACE(fmt::format("seed={}", seed));
    KeyedRandom random(seed, {7});
    const Puzzle puzzle = small_puzzle(random);
    const std::vector<Filling> all = all_fillings(puzzle);
    const Hints hints = hints_from(all[random.next() % all.size()], puzzle, random);
    const std::vector<Filling> expected = fillings_with(hints, puzzle, all);
    ASSERT_EQ(count(puzzle, Method::reference, Isa::portable, random, hints),
              std::to_string(expected.size()));
    for (const Isa isa : supported_isas())
      ASSERT_EQ(count(puzzle, Method::tuned, isa, random, hints), std::to_string(expected.size()));
    std::vector<Filling> listed = list(puzzle, Method::tuned, UINT64_MAX, random, hints);
    std::ranges::sort(listed);
    ASSERT_EQ(listed, expected);
  }
}

TEST(PuzzleSearch, HintedCountsOfLargerBoardsAgreeWithTheReference) {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    KeyedRandom random(seed, {8});
    const Puzzle puzzle =
        seed % 3 == 0 ? random_puzzle({8, 7}, 24, random) : random_puzzle({6, 5}, 7, random);
    const Hints hints = hints_from(list(puzzle, Method::tuned, 1, random).at(0), puzzle, random);
    const std::string expected = count(puzzle, Method::reference, Isa::portable, random, hints);
    EXPECT_NE(expected, "0");
    for (const Isa isa : supported_isas())
      ASSERT_EQ(count(puzzle, Method::tuned, isa, random, hints), expected) << seed;
  }
}

TEST(PuzzleSearch, BothMethodsCountWhatBruteForceFinds) {
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    SCOPED_TRACE(fmt::format("seed={}", seed));
    KeyedRandom random(seed, {1});
    const Puzzle puzzle = small_puzzle(random);
    const std::size_t board_turns = puzzle.size.width == puzzle.size.height ? 4 : 2;
    const std::string expected = std::to_string(all_fillings(puzzle).size() / board_turns);

    ASSERT_EQ(count(puzzle, Method::reference, Isa::portable, random), expected);
    for (const Isa isa : supported_isas())
      ASSERT_EQ(count(puzzle, Method::tuned, isa, random), expected);
  }
}

TEST(PuzzleSearch, BothMethodsListWhatBruteForceFindsInOrder) {
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    SCOPED_TRACE(fmt::format("seed={}", seed));
    KeyedRandom random(seed, {2});
    const Puzzle puzzle = small_puzzle(random);
    std::vector<Filling> expected = sorted_solutions(puzzle);
    const std::size_t most = random.below(2) == 0 ? 1'000'000 : 1 + random.below(20);
    expected.resize(std::min(most, expected.size()));

    ASSERT_TRUE(list(puzzle, Method::tuned, most, random) == expected);
    ASSERT_TRUE(list(puzzle, Method::reference, most, random) == expected);
  }
}

TEST(PuzzleSearch, EveryInstructionSetAgreesWithTheReferenceAtAnyWidthOfState) {
  struct Case {
    Size size;
    int colours;
  };
  for (const auto [size, colours] :
       {Case{{5, 5}, 5}, Case{{6, 5}, 7}, Case{{16, 2}, 7}, Case{{3, 16}, 12}, Case{{7, 7}, 11},
        Case{{8, 8}, 15}, Case{{9, 8}, 16}, Case{{10, 10}, 24}, Case{{12, 11}, 31},
        Case{{13, 13}, 40}, Case{{16, 12}, 50}, Case{{16, 16}, 63}}) {
    for (std::uint64_t seed = 0; seed < 3; ++seed) {
      SCOPED_TRACE(fmt::format("{}x{} colours={} seed={}", size.width, size.height, colours, seed));
      KeyedRandom random(seed, {3});
      const Puzzle puzzle = random_puzzle(size, colours, random);
      const std::string expected = count(puzzle, Method::reference, Isa::portable, random);
      ASSERT_NE(expected, "0");

      const Plan plan = make_plan(puzzle, Method::tuned, seed);
      const std::uint64_t nodes = search(plan, Isa::portable, 1, random).nodes;
      for (const Isa isa : supported_isas()) {
        const Findings findings = search(plan, isa, 0, random);
        ASSERT_EQ(solution_count(plan, findings.pictures), expected) << name_of(isa);
        ASSERT_EQ(findings.nodes, nodes) << name_of(isa);
      }
    }
  }
}

TEST(PuzzleSearch, WideBoardsOfUnlikePiecesCountAlikeInEveryOrderOfCells) {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    KeyedRandom random(seed, {8});
    const Size size{10 + random.below(7), 10 + random.below(7)};
    const Puzzle puzzle =
        generate({.size = size, .colours = 8 + size.cells() / 9, .seed = seed}).puzzle;
    const std::string expected = count(puzzle, Method::reference, Isa::portable, random);
    Plan plan = make_plan(puzzle, Method::tuned, seed);
    for (Tree& tree : plan.trees) tree.order = rows_then_columns(tree.size, static_cast<int>(seed));
    // The cut walks every node, one at a time.
    const Cut walked = cut_at(plan, size.cells());
    for (const Isa isa : supported_isas()) {
      const Findings findings = search(plan, isa, 0, random);
      EXPECT_EQ(solution_count(plan, findings.pictures), expected) << seed << name_of(isa);
      EXPECT_EQ(findings.nodes, walked.nodes_above + walked.tasks.size()) << seed << name_of(isa);
    }
  }
}

TEST(PuzzleSearch, CountsBeyondSixtyFourBitsAreExact) {
  // With one colour any piece of the right role fits: 3! corners, 16! edges, 16! x 4^16 inside.
  KeyedRandom random(1);
  EXPECT_EQ(count(random_puzzle({6, 6}, 1, random), Method::tuned, supported_isas().back(), random),
            "11281070133058135194412089606144000000");
}

TEST(PuzzleSearch, ABoardOfOneCellHasOneSolution) {
  KeyedRandom random(1);
  for (const Method method : {Method::tuned, Method::reference}) {
    EXPECT_EQ(count({{1, 1}, {{0, 0, 0, 0}}}, method, Isa::portable, random), "1");
  }
}

TEST(PuzzleSearch, ASplitGivesAwayTheShallowestBranches) {
  KeyedRandom random(1);
  const Plan plan = make_plan(random_puzzle({8, 8}, 6, random), Method::tuned, 1);
  const Kernel kernel({plan, 0}, Isa::portable);
  Task task = cut_at(plan, 1).tasks.at(0);
  Findings findings;
  ASSERT_FALSE(kernel.advance(task, findings, 1000));
  const double before = kernel.weight(task);

  const Task gift = kernel.split(task).value();

  EXPECT_LE(gift.branches.back().depth, task.branches.front().depth);
  EXPECT_NEAR(kernel.weight(gift) / before, 0.5, 0.25);
}

TEST(PuzzleSearch, ACutWithTooManyTasksIsRefused) {
  KeyedRandom random(1);
  const Plan plan = make_plan(random_puzzle({12, 12}, 6, random), Method::tuned, 1);
  EXPECT_THAT([&] { return cut_at(plan, 100); },
              is_refused_with("--cut-level 100 is over the limit"));
}

}  // namespace
}  // namespace tessarun::test
