#include <fmt/core.h>
#include <gmock/gmock.h>

#include <map>
#include <utility>

#include "common/life/files/pattern_file.hpp"
#include "common/life/notation.hpp"
#include "mpi/world.hpp"
#include "support/life_boards.hpp"
#include "support/scratch.hpp"

namespace tessarun::test {
namespace {

using life::Coord;
using life::Edge;
using life::EngineKind;
using life::Grid;
using life::Method;
using master::LifeBoard;
using master::LifeCourse;

constexpr std::array engines{EngineKind::dense, EngineKind::tiles, EngineKind::hash};

/// Tiny, ordinary, wider than a sheet, or taller than many chunks.
std::pair<Coord, Coord> random_size(KeyedRandom& random) {
  constexpr std::array<std::array<int, 2>, 6> largest{
      {{9, 9}, {70, 40}, {140, 140}, {9000, 8}, {30, 1200}, {700, 70}}};
  const auto [width, height] = largest[random.below(largest.size())];
  return {1 + random.below(width), 1 + random.below(height)};
}

void choose_tuning(life::Setup& setup, const life::Box& live, KeyedRandom& random) {
  setup.wanted_depth = random.below(3) == 0 ? 0 : 1 + random.below(life::max_depth);
  setup.threads = 1 + random.below(3);
  setup.threading = random.below(8) == 0 ? Threading::openmp : Threading::threads;
  setup.decomposition =
      random.below(3) == 0 ? life::Decomposition::strips : life::Decomposition::blocks;
  // Small enough for a time block to have a few slices, and for a few tiles to be shared out.
  setup.slice_updates =
      random.below(3) == 0 ? 16 * setup.frame_around(live).area() / setup.ranks : 1e12;
  setup.least_band_tiles = 1 << random.below(4);
}

/// The population after each generation. Each pause may fall within a time block, which the next
/// goal may be too near to continue.
std::vector<life::Count> counted_with_pauses(LifeCourse& course, std::uint64_t generations) {
  std::vector<life::Count> counts;
  for (std::uint64_t done = 0, turn = 0; done < generations; ++turn) {
    const std::uint64_t steps = std::min<std::uint64_t>(generations - done, turn == 3 ? 2 : 1000);
    done +=
        course.advance({steps, 1}, [&](std::uint64_t /*done*/) { return turn > 5; }).generations;
    std::ranges::copy(course.populations(), std::back_inserter(counts));
  }
  return counts;
}

void expect_naive_result(life::Setup setup, const Cells& cells, int generations,
                         KeyedRandom& random) {
  setup.is_b0_literal = setup.rule.fills_void() && !setup.grid.can_grow() && random.below(2) == 0;
  const Cells expected = world().rank() == 0
                             ? evolve_naively(cells, setup.rules_from(0), setup.grid, generations)
                             : Cells{};
  const std::vector<Isa> isas = supported_isas();
  const auto any_isa = [&] { return isas[random.below(static_cast<int>(isas.size()))]; };
  std::vector<std::tuple<EngineKind, Method, Isa>> paths{
      {EngineKind::dense, Method::reference, Isa::portable}};
  for (const Isa isa : isas) paths.emplace_back(EngineKind::dense, Method::tuned, isa);
  if (!setup.is_b0_literal) {
    paths.emplace_back(EngineKind::tiles, Method::tuned, any_isa());
    paths.emplace_back(EngineKind::hash, Method::tuned, any_isa());
  }
  std::optional<life::CellSummary> first_summary;
  std::map<std::uint64_t, life::Count> populations{{generations, expected.size()}};
  for (const auto& path : paths) {
    EngineKind engine{};
    std::tie(engine, setup.method, setup.isa) = path;
    choose_tuning(setup, box_of(cells), random);
    const std::uint64_t first_part = random.below(generations + 1);
    const Coord band_cells = Coord{1} << random.below(20);
    const bool may_change = setup.method == Method::tuned && !setup.is_b0_literal;
    const EngineKind second =
        may_change && random.below(3) == 0 ? engines[random.below(3)] : engine;
    SCOPED_TRACE(fmt::format(
        "{}{} {} literal={} {} for {}, {} to {}, method={} isa={} depth={} threads={}",
        rule_text(setup.rule), grid_suffix(setup.grid), name_of(setup.grid.edge()),
        setup.is_b0_literal, name_of(engine), first_part, name_of(second), generations,
        static_cast<int>(setup.method), name_of(setup.isa), setup.wanted_depth, setup.threads));
    with_board(setup, {engine, box_of(cells)}, [&](LifeBoard& board) {
      put(cells, board);
      LifeCourse course(board);
      course.advance({first_part});
      if (second != engine) board.change_to(second, board.summary().live);
      const std::vector<life::Count> counts = counted_with_pauses(course, generations - first_part);
      ASSERT_EQ(counts.size(), generations - first_part);
      for (std::uint64_t generation = first_part; const life::Count count : counts)
        EXPECT_TRUE(populations.try_emplace(++generation, count).first->second == count)
            << generation;
      EXPECT_TRUE(cells_of(board, band_cells) == expected);
      const life::CellSummary summary = board.summary(life::Detail::checksum);
      EXPECT_TRUE(summary.population == expected.size());
      EXPECT_EQ(summary.live, box_of(expected));
      EXPECT_EQ(summary, first_summary.value_or(summary));
      first_summary = summary;
    });
  }
}

void for_each_seed(std::uint64_t count,
                   const std::function<void(std::uint64_t, KeyedRandom&)>& test) {
  for (std::uint64_t seed = 0; seed < count; ++seed) {
    SCOPED_TRACE(fmt::format("seed={}", seed));
    KeyedRandom random(seed, {count, static_cast<std::uint64_t>(world().size())});
    test(seed, random);
  }
}

TEST(LifeEngines, AllAgreeWithTheDefinitionOnBoundedBoards) {
  for_each_seed(world().size() == 1 ? 160 : 30, [](std::uint64_t /*seed*/, KeyedRandom& random) {
    const auto [width, height] = random_size(random);
    const Grid grid = Grid::with(std::array{Edge::wrap, Edge::dead, Edge::frozen}[random.below(3)],
                                 width, height);
    const life::Rule rule = random_rule(random);
    const Cells cells = random_cells(grid.cells(), random);
    expect_naive_result(setup_of(rule, grid), cells, random.below(150), random);
  });
}

TEST(LifeEngines, AllAgreeWithTheDefinitionOnTwistedGrids) {
  for_each_seed(world().size() == 1 ? 80 : 8, [](std::uint64_t seed, KeyedRandom& random) {
    constexpr std::array forms{":T{0}+{2},{1}", ":T{0},{1}-{2}", ":K{0}*,{1}", ":K{0},{1}*",
                               ":K{0}*+1,{1}",  ":K{0},{1}*+1",  ":C{0},{1}",  ":S{0}"};
    const int width = 1 + random.below(random.below(2) == 0 ? 9 : 90);
    const int height = 1 + random.below(60);
    const Grid grid = life::parse_grid(
        fmt::format(fmt::runtime(forms[seed % forms.size()]), width, height, random.below(100)));
    const life::Rule rule = random_rule(random);
    const Cells cells = random_cells(grid.cells(), random);
    expect_naive_result(setup_of(rule, grid), cells, random.below(100), random);
  });
}

TEST(LifeEngines, AllAgreeWithTheDefinitionOnTubesAndThePlane) {
  for_each_seed(12, [](std::uint64_t seed, KeyedRandom& random) {
    const Coord side = 1 + random.below(40);
    const Edge edge = std::array{Edge::wrap, Edge::wrap, Edge::dead, Edge::frozen}[random.below(4)];
    const Grid grid =
        std::array{Grid{}, Grid::with(edge, side, 0), Grid::with(edge, 0, side)}[seed % 3];
    // With B1 a pattern grows at the speed of light, so a tube moves to several larger frames.
    const life::Rule rule = seed % 2 == 0 ? life::parse_rule("B137/S236") : random_rule(random);
    const Cells cells = random_cells(grid.whole_or({{-1000, -970}, {77, 99}}), random);
    expect_naive_result(setup_of(rule, grid), cells, seed % 3 == 0 ? 60 : 420, random);
  });
}

const Cells acorn_cells{{0, 1}, {1, 3}, {2, 0}, {2, 1}, {2, 4}, {2, 5}, {2, 6}};

// LifeWiki: it settles at generation 5,206, with 633 cells.
TEST(LifeEngines, TheAcornSettlesInLittleMemoryOnSeveralThreads) {
  for (const EngineKind engine : {EngineKind::tiles, EngineKind::hash}) {
    life::Setup setup = setup_of({}, {});
    setup.threads = 3;
    setup.least_band_tiles = 4;
    setup.memory_limit_bytes = 4e5;  // A twentieth of what HashLife makes.
    with_board(setup, {engine, box_of(acorn_cells)}, [&](LifeBoard& board) {
      put(acorn_cells, board);
      EXPECT_EQ(board.advance({5206}).generations, 5206U) << name_of(engine);
      EXPECT_TRUE(board.population() == 633) << name_of(engine);
    });
  }
}

TEST(LifeEngines, SettledTilesAndEmptySpaceCostNothing) {
  constexpr Coord far = 1'000'000'000'000;
  const Cells blinkers{{0, 0}, {0, 1}, {0, 2}, {far, far}, {far, far + 1}, {far, far + 2}};
  for (const EngineKind engine : {EngineKind::tiles, EngineKind::hash}) {
    with_board(setup_of({}, {}), {engine, box_of(blinkers)}, [&](LifeBoard& board) {
      put(blinkers, board);
      board.advance({far * 1000 + 1});
      EXPECT_EQ(board.summary().live, (life::Box{{1, far + 2}, {-1, far + 2}}));
      EXPECT_TRUE(board.population() == 6);
    });
  }
}

// Under B12345678/S012345678 a cell grows into a square.
TEST(LifeEngines, HashLifeCountsPastSixtyFourBits) {
  constexpr std::uint64_t generations = 999'999'999'999'999'999;
  with_board(setup_of(life::parse_rule("B12345678/S012345678"), {}), {EngineKind::hash},
             [&](LifeBoard& board) {
               put({{0, 0}}, board);
               board.advance({generations});
               constexpr life::Count side = 2 * generations + 1;
               EXPECT_TRUE(board.population() == side * side);
               EXPECT_EQ(board.summary().live, (life::Box{{0, 1}, {0, 1}}.grown(generations)));
             });
}

// Gosper's gun has 36 cells, and adds a glider of 5 every 30 generations.
TEST(LifeEngines, ThePilotFindsHashLifeForAGun) {
  Cells gun;
  std::ignore = life::read_pattern(
      Scratch().file("gun",
                     "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$"
                     "10bo5bo7bo$11bo3bo$12b2o!"),
      [&](life::Range run, Coord y) {
        for (Coord x = run.begin; x < run.end; ++x) gun.emplace_back(y, x);
      });
  constexpr std::uint64_t gliders = 1'000'000'000'000;
  with_board(setup_of({}, {}), {EngineKind::tiles, box_of(gun)}, [&](LifeBoard& board) {
    put(gun, board);
    LifeCourse(board, master::LifePilot::Brief{30 * gliders}).advance({30 * gliders});
    EXPECT_TRUE(board.population() == 36 + 5 * gliders);
  });
}

}  // namespace
}  // namespace tessarun::test
