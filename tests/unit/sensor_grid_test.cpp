#include <gmock/gmock.h>

#include "common/radiosity/grids/grid.hpp"
#include "support/rooms.hpp"
#include "support/scratch.hpp"

namespace tessarun::test {
namespace {

radiosity::Survey survey_of(const Rooms& rooms, const std::string& floor = "floor") {
  radiosity::Survey survey;
  add_floors(survey, {floor}, {}, radiosity::Model(rooms.scene, {.sky = {1, 1, 1}}));
  return survey;
}

Rooms slab() { return Rooms().object("floor", grey(0.2F)).box({0, -0.2, 0}, {4, 0, 3}); }

TEST(SensorGrid, CoversTheTopOfAFloorWithinItsMargin) {
  const radiosity::Survey survey = survey_of(slab());
  ASSERT_EQ(survey.sensors.size(), 8U * 6);
  EXPECT_EQ(survey.sensors.front().position, (Vector{0.25, 0.8, 2.75}));
  EXPECT_EQ(survey.sensors.back().position, (Vector{3.75, 0.8, 0.25}));
}

TEST(SensorGrid, FollowsABuildingThatIsTurned) {
  const radiosity::Survey survey =
      survey_of(Rooms()
                    .object("floor", grey(0.2F))
                    .quad({}, Vector{-0.6, 0, 0.8} * 3, Vector{0.8, 0, 0.6} * 4));
  EXPECT_EQ(survey.sensors.size(), 8U * 6);
  EXPECT_LT(length(survey.grids.at(0).across - Vector{0.8, 0, 0.6}), 1e-9);
}

TEST(SensorGrid, LeavesOutWhatIsInWallsAndFurniture) {
  const auto lost_to = [](const Rooms& rooms) { return 48 - std::ssize(survey_of(rooms).sensors); };
  EXPECT_EQ(lost_to(slab().object("desk", grey(0.5)).box({0, 0.7, 0}, {2, 0.75, 1})), 0);
  EXPECT_EQ(lost_to(slab().object("bar", grey(0.5)).box({0, 1, 0}, {2, 1.05, 1})), 4 * 2);
  EXPECT_EQ(lost_to(slab().object("core", grey(0.5)).box({1, 0, 1}, {2.5, 3, 2.5})), 3 * 3);
  EXPECT_EQ(lost_to(slab().object("inside out", grey(0.5)).room({1, 0, 0}, {1.5, 3, 3})), 6);
  EXPECT_EQ(lost_to(slab().object("shell", grey(0.5)).box({}, {4, 3, 3})), 0);
}

TEST(SensorGrid, EachStoreyOfAnObjectGetsItsOwn) {
  const radiosity::Survey survey = survey_of(slab().box({0, 2.8, 0}, {2, 3, 3}));
  ASSERT_EQ(survey.grids.size(), 2U);
  EXPECT_EQ(std::tuple(survey.grids[1].name, survey.grids[1].first, survey.grids[1].count),
            std::tuple("floor (storey 2)", 48U, 24U));
  EXPECT_EQ(survey.sensors.back().position.y, 3.8);
}

TEST(SensorGrid, RefusalsNameTheCause) {
  EXPECT_THAT([] { return survey_of(slab(), "Floor"); },
              is_refused_with("the objects are 'floor'"));
  EXPECT_THAT(
      [] {
        return survey_of(slab().object("wall", grey(0)).quad({}, {4, 0, 0}, {0, 3, 0}), "wall");
      },
      is_refused_with("check --up"));
  EXPECT_THAT(
      [] {
        return survey_of(Rooms().object("floor", grey(0)).quad({}, {0, 0, 9000}, {7000, 0, 0}));
      },
      is_refused_with("check --unit"));
}

}  // namespace
}  // namespace tessarun::test
