#include <fmt/core.h>
#include <gmock/gmock.h>

#include <map>
#include <set>
#include <utility>

#include "common/life/tuned/sheet_kernel.hpp"
#include "common/math/random.hpp"
#include "master/launch/worker_map.hpp"
#include "master/life/board.hpp"
#include "mpi/world.hpp"
#include "support/naive_life.hpp"
#include "support/scratch.hpp"

namespace tessarun::test {
namespace {

using life::Box;
using life::Coord;
using life::Edge;
using life::Grid;
using life::Method;
using life::Range;
using master::LifeBoard;

life::Setup setup_of(life::Rule rule, const Grid& grid) {
  return {.rule = rule, .grid = grid, .ranks = world().size(), .isa = supported_isas().back()};
}

/// Runs `use` on rank 0 while the other ranks serve.
void with_board(const life::Setup& setup, const Box& live,
                const std::function<void(LifeBoard&)>& use) {
  const worker::Context context{world(),
                                master::make_worker_map(std::vector<Machine>(world().size()),
                                                        setup.threads, master::MasterRole::peer),
                                setup.isa};
  if (world().rank() != 0) return worker::serve_life(context);
  LifeBoard board(context, setup, live);
  use(board);
}

Box box_of(const Cells& cells) {
  Box box;
  for (const auto& [y, x] : cells) box.include({{x, x + 1}, {y, y + 1}});
  return box;
}

void put(const Cells& cells, LifeBoard& board) {
  life::RunPacker packer(board.frame().x.begin, [&](const Bytes& batch) { board.add(batch); });
  for (const auto& [y, x] : cells) packer.add({x, x + 1}, y);
  packer.finish();
}

/// By way of an RLE file in bands of this many cells.
Cells cells_of(LifeBoard& board, Coord band_cells = 1 << 20) {
  const Scratch scratch;
  const Box box = board.frame();
  OutputFile file(scratch.path("cells.rle"));
  file.write("x = 0, y = 0\n");
  board.write({.box = box, .band_cells = band_cells}, file);
  file.commit();
  Cells cells;
  std::ignore = life::read_pattern(scratch.path("cells.rle"), [&](Range run, Coord y) {
    for (Coord x = run.begin; x < run.end; ++x)
      cells.emplace_back(box.y.begin + y, box.x.begin + x);
  });
  return cells;
}

/// Tiny, ordinary, wider than a sheet, or taller than many chunks.
std::pair<Coord, Coord> random_size(KeyedRandom& random) {
  constexpr std::array<std::array<int, 2>, 6> largest{
      {{9, 9}, {70, 40}, {140, 140}, {9000, 8}, {30, 1200}, {700, 70}}};
  const auto [width, height] = largest[random.below(largest.size())];
  return {1 + random.below(width), 1 + random.below(height)};
}

/// Dense all over, or in a few blots that often touch the edges.
Cells random_cells(const Box& box, KeyedRandom& random) {
  const auto blot = [&](Range axis) {
    const Coord middle =
        std::array{axis.begin, axis.end,
                   axis.begin + random.below(static_cast<int>(axis.size()))}[random.below(3)];
    return Range{middle, middle}.grown(2 + random.below(6)).within(axis);
  };
  std::set<std::pair<Coord, Coord>> cells;
  const bool is_dense = random.below(2) == 0;
  for (int count = is_dense ? 1 : 1 + random.below(3); count > 0; --count) {
    const Box area = is_dense ? box : Box{blot(box.x), blot(box.y)};
    for (Coord y = area.y.begin; y < area.y.end; ++y) {
      for (Coord x = area.x.begin; x < area.x.end; ++x) {
        if (random.below(5) < 2) cells.emplace(y, x);
      }
    }
  }
  return {cells.begin(), cells.end()};
}

life::Rule random_rule(const Grid& grid, KeyedRandom& random) {
  if (random.below(2) == 0) return {};
  if (random.below(2) == 0)
    return life::tuned::popular_rules[random.below(life::tuned::popular_rules.size())];
  const int allowed_births = grid.can_grow() ? 0x1fe : 0x1ff;
  return {static_cast<std::uint16_t>(random.below(512) & allowed_births),
          static_cast<std::uint16_t>(random.below(512))};
}

void expect_naive_result(life::Setup setup, const Cells& cells, int generations,
                         KeyedRandom& random) {
  const Cells expected =
      world().rank() == 0 ? evolve_naively(cells, setup.rule, setup.grid, generations) : Cells{};
  std::vector<std::pair<Method, Isa>> paths{{Method::reference, Isa::portable}};
  for (const Isa isa : supported_isas()) paths.emplace_back(Method::tuned, isa);
  std::optional<life::CellSummary> first_census;
  std::map<std::uint64_t, std::uint64_t> populations{{generations, expected.size()}};
  for (const auto& path : paths) {
    std::tie(setup.method, setup.isa) = path;
    setup.wanted_depth = random.below(3) == 0 ? 0 : 1 + random.below(life::max_depth);
    setup.threads = 1 + random.below(3);
    setup.threading = random.below(8) == 0 ? Threading::openmp : Threading::threads;
    setup.decomposition =
        random.below(3) == 0 ? life::Decomposition::strips : life::Decomposition::blocks;
    // Small enough for a time block to have a few slices.
    setup.slice_updates =
        random.below(3) == 0 ? 16 * setup.frame_around(box_of(cells)).area() / setup.ranks : 1e12;
    const std::uint64_t first_part = random.below(generations + 1);
    const Coord band_cells = Coord{1} << random.below(20);
    SCOPED_TRACE(fmt::format(
        "{}{} {} generations={} method={} isa={} depth={} threads={}", rule_text(setup.rule),
        grid_suffix(setup.grid), name_of(setup.grid.edge()), generations,
        static_cast<int>(setup.method), name_of(setup.isa), setup.wanted_depth, setup.threads));
    with_board(setup, box_of(cells), [&](LifeBoard& board) {
      put(cells, board);
      board.advance({first_part});
      std::vector<std::uint64_t> counts;
      // Each pause may fall within a time block, which the next goal may be too near to continue.
      for (std::uint64_t done = first_part, turn = 0; std::cmp_less(done, generations); ++turn) {
        const std::uint64_t steps =
            std::min<std::uint64_t>(generations - done, turn == 3 ? 2 : 1000);
        done +=
            board.advance({steps, 1}, [&](std::uint64_t /*done*/) { return turn > 5; }).generations;
        std::ranges::copy(board.counted_populations(), std::back_inserter(counts));
      }
      ASSERT_EQ(counts.size(), generations - first_part);
      for (std::uint64_t generation = first_part; const std::uint64_t count : counts)
        EXPECT_EQ(populations.try_emplace(++generation, count).first->second, count) << generation;
      EXPECT_TRUE(cells_of(board, band_cells) == expected);
      const life::CellSummary summary = board.summary();
      EXPECT_EQ(summary.population, expected.size());
      EXPECT_EQ(summary.live, box_of(expected));
      EXPECT_EQ(summary, first_census.value_or(summary));
      first_census = summary;
    });
  }
}

TEST(LifeBoard, EveryPathAgreesWithTheDefinitionOnBoundedBoards) {
  for (std::uint64_t seed = 0; seed < (world().size() == 1 ? 250 : 50); ++seed) {
    SCOPED_TRACE(fmt::format("seed={}", seed));
    KeyedRandom random(seed, {1, static_cast<std::uint64_t>(world().size())});
    const auto [width, height] = random_size(random);
    const Grid grid = Grid::with(std::array{Edge::wrap, Edge::dead, Edge::frozen}[random.below(3)],
                                 width, height);
    const life::Rule rule = random_rule(grid, random);
    const Cells cells = random_cells(grid.cells(), random);
    expect_naive_result(setup_of(rule, grid), cells, random.below(150), random);
  }
}

TEST(LifeBoard, EveryPathAgreesWithTheDefinitionOnTubesAndThePlane) {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(fmt::format("seed={}", seed));
    KeyedRandom random(seed, {2, static_cast<std::uint64_t>(world().size())});
    const Coord side = 1 + random.below(40);
    const Edge edge = std::array{Edge::wrap, Edge::wrap, Edge::dead, Edge::frozen}[random.below(4)];
    const Grid grid =
        std::array{Grid{}, Grid::with(edge, side, 0), Grid::with(edge, 0, side)}[seed % 3];
    // With B1 a pattern grows at the speed of light, so a tube moves to several larger frames.
    life::Rule rule = random_rule(grid, random);
    if (seed % 2 == 0) rule.birth |= 2;
    const Cells cells = random_cells(grid.whole_or({{-1000, -970}, {77, 99}}), random);
    expect_naive_result(setup_of(rule, grid), cells, seed % 3 == 0 ? 60 : 420, random);
  }
}

TEST(LifeBoard, TheFrameFollowsAGliderWithoutGrowing) {
  const Cells glider{{0, 1}, {1, 2}, {2, 0}, {2, 1}, {2, 2}};
  Cells moved;
  for (const auto& [y, x] : glider) moved.emplace_back(y + 5000, x + 5000);
  with_board(setup_of({}, {}), box_of(glider), [&](LifeBoard& board) {
    put(glider, board);
    board.advance({20'000});
    EXPECT_EQ(cells_of(board), moved);
    EXPECT_LT(board.frame().area(), 1000 * 1000);
  });
}

TEST(LifeBoard, EmptySpaceIsSkippedAndExtinctionEndsTheWork) {
  const Cells cells{{0, 0}, {0, 1}};
  with_board(setup_of({}, Grid::with(Edge::wrap, 20'000, 20'000)), box_of(cells),
             [&](LifeBoard& board) {
               put(cells, board);
               EXPECT_EQ(board.advance({1'000'000'000'000}).generations, 1'000'000'000'000U);
               for (const auto& rank : board.figures())
                 EXPECT_GT(rank.skipped_updates, 0.999 * rank.cell_updates);
             });
}

TEST(LifeBoard, ASoupHasItsDensityAndTheSameCellsOnAnyGrid) {
  const Box box{Range::centred(333), Range::centred(300)};
  for (const double density : {0.0, 0.07, 0.5, 1.0}) {
    std::set<Cells> soups;
    for (const Grid& grid : {Grid{}, Grid::with(Edge::dead, 333, 300)}) {
      life::Setup setup = setup_of({}, grid);
      setup.decomposition =
          grid.can_grow() ? life::Decomposition::blocks : life::Decomposition::strips;
      with_board(setup, box, [&](LifeBoard& board) {
        board.fill({box, density, 5});
        EXPECT_NEAR(static_cast<double>(board.population()) / box.area(), density,
                    0.02 * std::sqrt(density * (1 - density)));
        soups.insert(cells_of(board));
      });
    }
    EXPECT_LE(soups.size(), 1U);
  }
}

TEST(LifeBoard, AFileIsTheSameWhoeverWritesItsParts) {
  const Grid grid = Grid::with(Edge::wrap, 3001, 700);
  life::Setup setup = setup_of({}, grid);
  setup.decomposition = life::Decomposition::blocks;
  with_board(setup, grid.cells(), [&](LifeBoard& board) {
    board.fill({grid.cells(), 0.3});
    const Scratch scratch;
    // A device has no draft, so rank 0 encodes it all.
    OutputFile device("/dev/null");
    worker::CellOutput output{.box = grid.cells(), .band_cells = 20'000};
    const Crc alone = board.write(output, device);
    for (const double kept_bytes : {1e9, 1e4}) {
      output.most_kept_bytes = kept_bytes;
      OutputFile file(scratch.path("shared"));
      file.write("head");
      EXPECT_EQ(board.write(output, file), alone);
      file.commit();
      EXPECT_EQ(Crc::of_file(scratch.path("shared"), 4, UINT64_MAX), alone);
    }
  });
}

TEST(LifeBoard, APictureShadesEachPixelByItsDensity) {
  const Cells cells{{-2, -3}, {-2, -2}, {-1, -3}, {-1, -2}, {1, 2}};
  with_board(setup_of({}, Grid::with(Edge::dead, 6, 4)), box_of(cells), [&](LifeBoard& board) {
    put(cells, board);
    EXPECT_THAT(board.picture({-3, -2, 2, 3, 2}).pixels,
                testing::ElementsAre(255, 0, 0, 0, 0, 175));
  });
}

}  // namespace
}  // namespace tessarun::test
