#include <gmock/gmock.h>

#include "common/life/rule.hpp"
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
                                          {"B012345678/S012345678", "B012345678/S012345678"}}) {
    EXPECT_EQ(rule_text(life::parse_rule(text)), canonical) << text;
  }
}

TEST(LifeRule, RefusesOtherFamiliesByName) {
  for (const char* text : {"B9/S23", "WireWorld", "B2a/S12", "B2/S34H", "B2/S013V", "345/2/4",
                           "B3/S23/C3", "LifeHistory", "W30", "23", "", "B3/B3"}) {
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

TEST(LifeRule, RefusesOtherTopologiesByName) {
  for (const auto& entry : std::map<std::string, std::string>{{":K40*,20", "Klein bottle"},
                                                              {":C40,20", "cross-surface"},
                                                              {":S30", "sphere"},
                                                              {":T30+7,20", "shifted"},
                                                              {":T1,2,3", "':T1,2,3'"},
                                                              {":T99999999999", "sides up to"}}) {
    EXPECT_THAT([&] { return life::parse_grid("B3/S23" + entry.first); },
                is_refused_with(entry.second));
  }
}

}  // namespace
}  // namespace tessarun::test
