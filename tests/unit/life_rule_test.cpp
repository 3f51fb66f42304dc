#include <gmock/gmock.h>

#include "common/life/notation.hpp"
#include "support/life_boards.hpp"
#include "support/scratch.hpp"

namespace tessarun::test {
namespace {

using life::Edge;
using life::Grid;

TEST(LifeRule, ReadsGollysSpellings) {
  for (const auto& [text, canonical] :
       std::map<std::string, std::string>{{"B3/S23", "B3/S23"},
                                          {"b3s23", "B3/S23"},
                                          {"S23/B3", "B3/S23"},
                                          {"23/3", "B3/S23"},
                                          {"Life:T5", "B3/S23"},
                                          {"B63/S32", "B36/S23"},
                                          {"B2/S", "B2/S"},
                                          {"/2", "B2/S"},
                                          {"B234", "B234/S"},
                                          {"B0/S", "B0/S"},
                                          {"B/S", "B/S"},
                                          {"B3/23", "B3/S23"},
                                          {"23/B3", "B3/S23"},
                                          {"3/S23", "B3/S23"},
                                          {"HighLife", "B36/S23"},
                                          {"Day & Night", "B3678/S34678"},
                                          {"LifeHistory", "B3/S23"},
                                          {"23/3/2", "B3/S23"},
                                          {"R1,C0,M1,S3..4,B3..3,NM", "B3/S23"},
                                          {"b2ceikn/s12", "B2-a/S12"},
                                          {"B3/S2-i34q", "B3/S2-i34q"},
                                          {"B3aceijknqry/S23", "B3/S23"},
                                          {"34/2h", "B2/S34H"},
                                          {"B2/S013V", "B2/S013V"},
                                          {"w30", "W30"},
                                          // From Golly's help.
                                          {"MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDo"
                                           "gGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA",
                                           "B3/S23"},
                                          {"B012345678/S012345678", "B012345678/S012345678"}}) {
    EXPECT_EQ(rule_text(life::parse_rule(text)), canonical) << text;
  }
}

TEST(LifeRule, ItsTextReadsBack) {
  KeyedRandom random(3);
  for (int trial = 0; trial < 300; ++trial) {
    const life::Rule rule = random_rule(random);
    EXPECT_EQ(life::parse_rule(rule_text(rule)), rule) << rule_text(rule);
  }
}

// From the chart in Golly's help: 2a is a corner and the edge beside it, and 2i two opposite edges.
TEST(LifeRule, HenselsLettersNameArrangements) {
  EXPECT_TRUE(life::parse_rule("B2a/S").next_state(0b110'000'000));
  EXPECT_FALSE(life::parse_rule("B2a/S").next_state(0b010'000'010));
  EXPECT_TRUE(life::parse_rule("B2i/S").next_state(0b010'000'010));
  EXPECT_TRUE(life::parse_rule("B/S6i").next_state(0b101'111'101));
  EXPECT_TRUE(life::parse_rule("B4c/S").next_state(0b101'000'101));
}

TEST(LifeRule, WithoutB0TheCellsAreInvertedWhenEmptySpaceIsAlive) {
  const Grid torus = Grid::with(Edge::wrap, 9, 7);
  KeyedRandom random(5);
  const auto inverse = [&](const Cells& cells) {
    Cells others;
    for (life::Coord y = -3; y <= 3; ++y) {
      for (life::Coord x = -4; x <= 4; ++x) {
        if (!std::ranges::binary_search(cells, std::pair(y, x))) others.emplace_back(y, x);
      }
    }
    return others;
  };
  for (const std::string text : {"B0126/S0147", "B0123478/S01234678"}) {
    const life::Rule rule = life::parse_rule(text);
    const bool strobes = !text.ends_with('8');
    const Cells start = random_cells(torus.cells(), random);
    for (int generation = 0; generation < 5; ++generation) {
      const Cells truly =
          evolve_naively(strobes ? start : inverse(start), {rule, rule}, torus, generation);
      EXPECT_EQ(evolve_naively(start, without_b0(rule), torus, generation),
                strobes && generation % 2 == 0 ? truly : inverse(truly))
          << text << " " << generation;
    }
  }
}

TEST(LifeRule, RefusesOtherFamiliesByName) {
  for (const char* text :
       {"B9/S23", "WireWorld", "B2x/S12", "B7/S34H", "B5/S013V", "345/2/4", "B3/S23/C3",
        "R2,C0,M1,S3..4,B3..3,NM", "MAPARYX", "W31", "23", "", "B3/B3"}) {
    EXPECT_THAT([&] { return life::parse_rule(text); },
                is_refused_with("'" + std::string(text) + "'"));
  }
}

TEST(LifeRule, ReadsToriPlanesAndTubes) {
  EXPECT_EQ(life::parse_grid("B3/S23"), Grid{});
  EXPECT_EQ(life::parse_grid("B3/S23:T0,0"), Grid{});
  EXPECT_EQ(life::parse_grid("B3/S23:T10"), (Grid{{Edge::wrap, 10}, {Edge::wrap, 10}}));
  EXPECT_EQ(life::parse_grid("23/3:p7,5"), (Grid{{Edge::dead, 7}, {Edge::dead, 5}}));
  EXPECT_EQ(life::parse_grid("B3/S23:T0,20"), (Grid{{Edge::open, 0}, {Edge::wrap, 20}}));
}

TEST(LifeRule, TwistedGridsKeepTheirNames) {
  for (const std::string suffix :
       {":T30+7,20", ":T30,20-2", ":K40*,20", ":K40,20*+1", ":C40,20", ":S30"}) {
    EXPECT_TRUE(life::parse_grid(suffix).is_twisted());
    EXPECT_EQ(grid_suffix(life::parse_grid(suffix)), suffix);
  }
}

TEST(LifeRule, RefusesGridsThatCannotBe) {
  for (const auto& entry : std::map<std::string, std::string>{{":K40*,20*", "has one *"},
                                                              {":C0,20", "infinite side"},
                                                              {":S30,20", "as high as it is wide"},
                                                              {":T30+7,20+1", "only one pair"},
                                                              {":T1,2,3", "':T1,2,3'"},
                                                              {":T99999999999", "sides up to"}}) {
    EXPECT_THAT([&] { return life::parse_grid("B3/S23" + entry.first); },
                is_refused_with(entry.second));
  }
}

}  // namespace
}  // namespace tessarun::test
