#include <gmock/gmock.h>

#include <set>

#include "support/life_boards.hpp"
#include "support/scratch.hpp"

namespace tessarun::test {
namespace {

using life::Box;
using life::Edge;
using life::EngineKind;
using life::Grid;
using life::Range;
using master::LifeBoard;

TEST(LifeBoard, TheFrameFollowsAGliderWithoutGrowing) {
  const Cells glider{{0, 1}, {1, 2}, {2, 0}, {2, 1}, {2, 2}};
  Cells moved;
  for (const auto& [y, x] : glider) moved.emplace_back(y + 5000, x + 5000);
  with_board(setup_of({}, {}), {EngineKind::dense, box_of(glider)}, [&](LifeBoard& board) {
    put(glider, board);
    board.advance({20'000});
    EXPECT_EQ(cells_of(board), moved);
    double updates = 0;
    for (const auto& rank : board.figures()) updates += rank.cell_updates;
    EXPECT_LT(updates / 20'000, 1000 * 1000);
  });
}

TEST(LifeBoard, EmptySpaceIsSkippedAndExtinctionEndsTheWork) {
  const Cells cells{{0, 0}, {0, 1}};
  with_board(setup_of({}, Grid::with(Edge::wrap, 20'000, 20'000)),
             {EngineKind::dense, box_of(cells)}, [&](LifeBoard& board) {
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
      with_board(setup, {EngineKind::dense, box}, [&](LifeBoard& board) {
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
  with_board(setup, {EngineKind::dense, grid.cells()}, [&](LifeBoard& board) {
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
  for (const EngineKind engine : {EngineKind::dense, EngineKind::tiles, EngineKind::hash}) {
    with_board(setup_of({}, Grid::with(Edge::dead, 6, 4)), {engine, box_of(cells)},
               [&](LifeBoard& board) {
                 put(cells, board);
                 EXPECT_THAT(board.picture({-3, -2, 2, 3, 2}).pixels,
                             testing::ElementsAre(255, 0, 0, 0, 0, 175));
               });
  }
}

}  // namespace
}  // namespace tessarun::test
