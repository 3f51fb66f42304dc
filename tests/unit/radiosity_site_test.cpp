// Models as they come: pure white, on wide ground, in other units and on other axes.
#include <gmock/gmock.h>

#include <numbers>

#include "support/rooms.hpp"

namespace tessarun::test {
namespace {

constexpr Vector upwards{0, 1, 0};

/// 6 by 5 and 2.5 high, with three crates on its floor.
Rooms storeroom() {
  Rooms rooms = Rooms().object("walls", grey(0.5)).room({}, {6, 2.5, 5});
  rooms.object("crates", grey(0.5));
  for (const double x : {1.0, 2.5, 4.0}) rooms.box({x, 0, x / 2}, {x + 1, 1, x / 2 + 1});
  return rooms;
}

TEST(Site, AKilometreOfGroundCostsTheRoomNoDetail) {
  Rooms rooms = storeroom();
  rooms.scene.lamps.push_back({{3, 2, 4}, {100, 100, 100}});
  // A gap that rays could not see into at the scale of the ground.
  rooms.object("mat", grey(0.5)).quad({0.5, 0.006, 3.5}, {0, 0, 1}, {1, 0, 0});
  const BakeSettings settings{.sensors = {{{1, 0.002, 4}, upwards}}, .accuracy = {0.05, 1024}};
  const Bake alone(rooms, settings);
  rooms.object("ground", grey(0.2F)).quad({-500, -0.1, -500}, {0, 0, 1000}, {1000, 0, 0});
  const Bake on_ground(rooms, settings);
  EXPECT_NEAR(on_ground.mean_of("crates").x / alone.mean_of("crates").x, 1, 0.02);
  EXPECT_GT(on_ground.mesh().objects[0].face_count, alone.mesh().objects[0].face_count / 2);
  EXPECT_LT(on_ground.lux_at(0), 0.01);
}

TEST(Site, AClosetStaysDarkOnAFloorOfFineFaces) {
  constexpr int side = 100;
  constexpr double step = 0.01;
  Rooms rooms = Rooms().object("glow", grey(0, 100)).room({-4, -1, -4}, {4, 3, 4});
  rooms.object("floor", grey(0.5));
  for (int tile = 0; tile < side * side; ++tile) {
    const auto [row, column] = std::div(tile, side);
    rooms.quad({column * step, 0, row * step}, {0, 0, step}, {step, 0, 0});
  }
  rooms.object("closet", grey(0.5)).box({0.205, -0.1, 0.205}, {0.805, 0.5, 0.805});
  const Bake bake(rooms, {.sensors = {{{0.25, 0.03, 0.5}, -upwards}}, .accuracy = {0.1, 256}});
  ASSERT_GT(bake.model.problem.finest_detail, 0);
  EXPECT_LT(bake.lux_at(0), 1e-3);
}

TEST(Site, ALampInMillimetresGivesTheSameLux) {
  Rooms rooms = Rooms().object("floor", grey(0)).quad({}, {0, 0, 4000}, {4000, 0, 0});
  rooms.scene.lamps.push_back({{1000, 2000, 1000}, {100, 100, 100}});
  set_unit(rooms.scene, 0.001);
  EXPECT_NEAR(Bake(rooms, {.sensors = {{{1000, 0, 1000}, upwards}}}).lux_at(0), 25, 0.01);
}

TEST(Site, DaylightOnAModelThatLiesOnItsSideEarnsAWarning) {
  scene::Scene scene = storeroom().scene;
  const auto warnings = [&](Vector axis) {
    return radiosity::Model(scene, {.sky = {1, 1, 1}, .up = axis}).warnings;
  };
  EXPECT_THAT(warnings(upwards), testing::IsEmpty());
  for (scene::Triangle& face : scene.triangles) {
    for (Vector& corner : face.corners) corner = {corner.x, -corner.z, corner.y};
  }
  EXPECT_THAT(warnings(upwards), testing::ElementsAre(testing::HasSubstr("give --up z")));
  EXPECT_THAT(warnings({0, 0, 1}), testing::IsEmpty());
}

// Under an even light from all round, white faces return just that light, however they are packed.
TEST(Site, WhiteCrevicesNeitherGainNorLoseLight) {
  Rooms rooms = Rooms().object("glow", grey(0, 100)).room({-1, -1, -1}, {2, 2, 2});
  rooms.object("stack", grey(1));
  for (int slat = 0; slat < 10; ++slat)
    rooms.box({0, 0.04 * slat, 0}, {0.2, 0.04 * slat + 0.02, 0.2});
  const Bake bake(rooms, {.accuracy = {0.05, 1024}});
  EXPECT_TRUE(bake.solver.state().has_converged);
  EXPECT_NEAR(bake.mean_of("stack").x, 100, 3);
}

// A black lamp is the only loss, so the walls end as bright as it is.
TEST(Site, AWhiteRoomKeepsItsLight) {
  Rooms rooms = Rooms().object("walls", grey(1)).room({}, {1, 1, 1});
  rooms.object("lamp", grey(0, 100)).quad({0.4, 1, 0.4}, {0.25, 0, 0}, {0, 0, 0.25});
  EXPECT_NEAR(Bake(rooms).mean_of("walls").x, 100, 2);
}

TEST(Site, EqualLampsThatOverlapShineAsTheirUnion) {
  const auto lux_under = [](const std::vector<std::pair<double, double>>& spans) {
    Rooms rooms = Rooms().object("floor", grey(0)).quad({}, {0, 0, 1}, {1, 0, 0});
    for (const auto& [from, to] : spans)
      rooms.object("lamp", grey(0, 1000)).quad({from, 2, 0}, {to - from, 0, 0}, {0, 0, 0.3});
    return Bake(rooms, {.sensors = {{{0.2, 0, 0.1}, upwards}}}).lux_at(0);
  };
  EXPECT_NEAR(lux_under({{0, 0.3}, {0.1, 0.4}}) / lux_under({{0, 0.4}}), 1, 0.01);
}

// Below the middle of a disc, the form factor is r² / (r² + h²). The sky past a black disc is the
// rest, and each sensor is a draw of its own.
TEST(Sensors, StateErrorsThatAreNeitherTooSmallNorTooLarge) {
  constexpr int sides = 256;
  Rooms rooms = Rooms().object("disc", grey(0));
  const auto rim = [](int side) {
    const double angle = 2 * std::numbers::pi * side / sides;
    return Vector{std::cos(angle), 1, std::sin(angle)};
  };
  for (int side = 0; side < sides; ++side)
    rooms.scene.triangles.push_back({{upwards, rim(side), rim(side + 1)}});
  // Tilted a little, so that the samples' strata do not follow the rim.
  const Vector normal = unit(Vector{0.2, 1, 0});
  const Bake bake(rooms, {.lighting = {.sky = {1, 1, 1}},
                          .sensors = std::vector<radiosity::Sensor>(200, {{}, normal}),
                          .accuracy = {0.05, 1024}});
  const double expected = (1 + normal.y) / 2 - normal.y / 2;
  int within_one = 0;
  int within_two = 0;
  for (std::size_t sensor = 0; sensor < 200; ++sensor) {
    const double errors =
        std::abs(bake.lux_at(sensor) / expected - 1) / bake.solver.reading(sensor).relative_error;
    within_one += static_cast<int>(errors < 1);
    within_two += static_cast<int>(errors < 2);
  }
  EXPECT_GE(within_two, 180);
  EXPECT_LE(within_one, 165);
}

TEST(RadiosityMesh, TheFilesNormalsSayWhichEdgesAreSmooth) {
  const auto vertices_on_ridge = [](bool is_smooth) {
    Rooms rooms = Rooms().object("roof", grey(0.5));
    rooms.quad({}, {0, 0, 1}, {1, -0.5, 0}).quad({}, {-1, -0.5, 0}, {0, 0, 1});
    for (scene::Triangle& face : rooms.scene.triangles)
      face.normals.fill((is_smooth ? upwards : unit(face.span())).as<float>());
    const scene::LitMesh mesh =
        Bake(rooms, {.lighting = {.suns = {{upwards, {1, 1, 1}}}}, .accuracy = {0.2, 64}}).mesh();
    return std::ranges::count_if(mesh.positions, [](Vector at) { return length(at) < 1e-9; });
  };
  EXPECT_EQ(vertices_on_ridge(true), 1);
  EXPECT_EQ(vertices_on_ridge(false), 2);
}

}  // namespace
}  // namespace tessarun::test
