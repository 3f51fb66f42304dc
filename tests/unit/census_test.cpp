#include <gmock/gmock.h>

#include "common/life/census/apgcode.hpp"
#include "common/life/census/kernel.hpp"
#include "common/life/files/pattern_file.hpp"
#include "common/life/notation.hpp"
#include "support/naive_life.hpp"
#include "support/scratch.hpp"

namespace tessarun::test {
namespace {

using life::Coord;
using life::Edge;
using life::Grid;
using life::Range;
using life::census::Ensemble;
using life::census::Kernel;
using life::census::Symmetry;
using life::census::Tally;
using Objects = std::map<std::string, std::uint64_t>;

Tally tally_of(const Ensemble& ensemble, std::uint64_t first, std::uint64_t end) {
  Kernel::Task task{.next = first, .end = end};
  Kernel::Result result;
  EXPECT_TRUE(Kernel({ensemble}, supported_isas().back()).advance(task, result, UINT64_MAX));
  return result.at(0);
}

Tally census_of(const std::string& rle, const std::string& rule = "B3/S23",
                std::uint64_t limit = 20'000) {
  Ensemble ensemble{
      .rule = life::parse_rule(rule), .grid = life::parse_grid(rule), .generation_limit = limit};
  life::RunPacker packer(ensemble.grid.left(),
                         [&](const Bytes& batch) { ensemble.given += batch; });
  const Coord corner = ensemble.grid.left();
  std::ignore = life::read_pattern(Scratch().file("p", rle), [&](Range run, Coord y) {
    packer.add(run.shifted(corner), y + corner);
  });
  packer.finish();
  return tally_of(ensemble, 0, 1);
}

Ensemble soups_of(Coord side, const Grid& grid = {}) {
  return {.rule = {},
          .grid = grid,
          .box = {Range::centred(side), Range::centred(side)},
          .generation_limit = 1 << 17};
}

Cells cells_of_soup(const Ensemble& ensemble, std::uint64_t number) {
  Cells cells;
  const Bytes batch = ensemble.soup(number);
  for (const life::RowPiece& piece : life::pieces_of(batch)) {
    piece.for_each_run([&](Range run) {
      for (Coord x = run.begin; x < run.end; ++x) cells.emplace_back(piece.y, x);
    });
  }
  return cells;
}

const std::string pulsar =
    "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$"
    "2b3o3b3o!";

// The codes are LifeWiki's.
TEST(Census, NamesObjectsByTheirApgcodes) {
  for (const auto& [rle, code] : std::map<std::string, std::string>{
           {"2o$2o!", "xs4_33"},
           {"3o$o$bo!", "xq4_153"},
           {"bo2bo$o$o3bo$4o!", "xq4_6frc"},
           {"3b2o$bo4bo$o$o5bo$6o!", "xq4_27deee6"},
           {"2o$o$3bo$2b2o!", "xp2_318c"},
           {"2bo4bo$2ob4ob2o$2bo4bo!", "xp15_4r4z4r4"},
           {pulsar, "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401"},
           {"9bo$7bobo$6bobo$2o3bo2bo11b2o$2o4bobo11b2o$7bobo$9bo!", "xp30_w33z8kqrqk8zzzw33"}}) {
    EXPECT_EQ(census_of(rle).objects, (Objects{{code, 1}})) << rle;
  }
  EXPECT_EQ(life::census::common_name("xs6_696", {}), "beehive");
}

TEST(Census, TellsApartWhatMerelyLiesSideBySide) {
  EXPECT_EQ(census_of("2ob2o$2ob2o!").objects, (Objects{{"xs4_33", 2}}));
  EXPECT_EQ(census_of("3o$bo!").objects, (Objects{{"xp2_7", 4}}));
  EXPECT_EQ(census_of("3o2b3o$o4bo$bo4bo!").objects, (Objects{{"xq4_153", 2}}));
  // A table cannot stand without its block.
  EXPECT_EQ(census_of("2o$2o2$4o$o2bo!").objects, (Objects{{"xs10_32qr", 1}}));
}

TEST(Census, WaitsForAGliderThatHasFarToGo) {
  // Whatever the crash leaves, the population is 9 until then.
  const Tally hit = census_of("bo$2bo$3o1000$1000b2o$1000b2o!");
  EXPECT_GT(hit.longest.at(0).first, 3980U);
  const Tally missed = census_of("bo$2bo$3o1000$1020b2o$1020b2o!");
  EXPECT_EQ(missed.objects, (Objects{{"xq4_153", 1}, {"xs4_33", 1}}));
  EXPECT_EQ(missed.longest.at(0).first, 0U);
}

TEST(Census, SoupsWithoutAshAreClassesOfTheirOwn) {
  const std::string gun =
      "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$"
      "11bo3bo$12b2o!";
  EXPECT_EQ(census_of(gun).objects, (Objects{{"yl30", 1}}));
  EXPECT_EQ(census_of("2o$o!", "B1/S012345678").objects, (Objects{{"zz_EXPLOSIVE", 1}}));
  const Tally cut_short = census_of("b2o$2o$bo!", "B3/S23", 1000);
  EXPECT_EQ(cut_short.objects, (Objects{{"zz_UNSETTLED", 1}}));
  EXPECT_TRUE(cut_short.lifespans.empty());
  const Tally dead = census_of("2o!");
  EXPECT_TRUE(dead.objects.empty());
  EXPECT_EQ(dead.longest.at(0).first, 1U);
}

TEST(Census, AnObjectMayLieAcrossTheSeamsOfATorus) {
  EXPECT_EQ(census_of("o18bo19$o18bo!", "B3/S23:T20,20").objects, (Objects{{"xs4_33", 1}}));
  EXPECT_EQ(census_of("3o$o$bo!", "B3/S23:T20,23").objects, (Objects{{"xq4_153", 1}}));
  EXPECT_EQ(census_of("6o2$6o2$6o!", "B3/S23:T6,6").objects, (Objects{{"zz_BOUND", 1}}));
}

TEST(Census, LifespansAndDensitiesAreThoseOfTheDefinition) {
  for (const Grid& grid :
       {Grid::with(Edge::wrap, 13, 13), Grid::with(Edge::dead, 13, 13), Grid{}}) {
    const Ensemble ensemble = soups_of(grid.can_grow() ? 6 : 13, grid);
    int checked = 0;
    for (std::uint64_t soup = 0; soup < 40; ++soup) {
      const Tally tally = tally_of(ensemble, soup, soup + 1);
      const std::uint64_t lifespan = tally.longest.at(0).first;
      if (lifespan > 200) continue;
      constexpr std::size_t period = 12;
      std::vector<std::size_t> populations;
      for (Cells cells = cells_of_soup(ensemble, soup); populations.size() < 300;
           cells = evolve_naively(cells, {}, grid, 1))
        populations.push_back(cells.size());
      std::size_t first = populations.size() - period;
      while (first > 0 && populations[first - 1] == populations[first - 1 + period]) --first;
      EXPECT_EQ(lifespan, first) << soup << grid_suffix(grid);
      for (std::size_t generation = 0; !grid.can_grow() && generation <= 256; ++generation)
        ASSERT_EQ(tally.population_at(generation).mean, populations[generation]) << soup;
      ++checked;
    }
    EXPECT_GT(checked, 20);
  }
}

TEST(Census, NoCutSplitOrRestartChangesATally) {
  for (const char* rule : {"B3/S23", "B3/S2-i34q", "B2/S34H", "B3/S23:T31,31"}) {
    Ensemble ensemble = soups_of(31, life::parse_grid(rule));
    ensemble.rule = life::parse_rule(rule);
    ensemble.symmetry = Symmetry::c2;
    const Kernel kernel({ensemble}, Isa::portable);
    Kernel::Result total;
    std::vector<Kernel::Task> tasks{{.end = 60}};
    for (int turn = 0; !tasks.empty(); ++turn) {
      Kernel::Result part;
      Kernel::Task task = tasks.back();
      tasks.pop_back();
      const bool is_done = kernel.advance(task, part, 3000);
      Kernel::merge(total, part);
      if (const auto given = turn % 5 == 0 ? Kernel::split(task) : std::nullopt)
        tasks.push_back(*given);
      if (turn == 7) task = {0, task.next, task.end, task.begun};
      if (!is_done) tasks.push_back(task);
    }
    EXPECT_TRUE(total.at(0) == tally_of(ensemble, 0, 60)) << rule;
  }
}

/// Of the eight of the square around `cells`.
int symmetries_of(const Cells& cells, Coord side) {
  int alike = 0;
  for (int way = 0; way < 8; ++way) {
    Cells image = cells;
    for (auto& [y, x] : image) {
      if (way % 2 == 1) x = side % 2 - 1 - x;
      if (way / 2 % 2 == 1) y = side % 2 - 1 - y;
      if (way >= 4) std::swap(x, y);
    }
    std::ranges::sort(image);
    alike += image == cells ? 1 : 0;
  }
  return alike;
}

TEST(Census, ASoupHasJustTheSymmetryThatItIsGiven) {
  const std::map<Symmetry, int> orders{{Symmetry::c1, 1},   {Symmetry::c2, 2},   {Symmetry::c4, 4},
                                       {Symmetry::d2, 2},   {Symmetry::d2_x, 2}, {Symmetry::d4, 4},
                                       {Symmetry::d4_x, 4}, {Symmetry::d8, 8}};
  for (const auto& [symmetry, order] : orders) {
    for (const Coord side : {15, 16}) {
      Ensemble ensemble = soups_of(side);
      ensemble.symmetry = symmetry;
      EXPECT_EQ(symmetries_of(cells_of_soup(ensemble, 3), side), order)
          << static_cast<int>(symmetry);
    }
  }
}

TEST(Census, AStandardErrorSurvivesLargeValues) {
  const auto [mean, error] =
      life::census::estimate_of({{1'000'000'001, 1}, {1'000'000'002, 2}, {1'000'000'005, 1}});
  EXPECT_DOUBLE_EQ(mean, 1'000'000'002.5);
  EXPECT_DOUBLE_EQ(error, std::sqrt(3.0 / 4));
}

}  // namespace
}  // namespace tessarun::test
