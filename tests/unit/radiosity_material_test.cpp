// Backs, holes, glass and small patches of sun, against closed forms.
#include <gmock/gmock.h>

#include <numbers>

#include "support/rooms.hpp"

namespace tessarun::test {
namespace {

using radiosity::Method;

constexpr Vector along_x{1, 0, 0};
constexpr Vector along_y{0, 1, 0};
constexpr Vector along_z{0, 0, 1};
constexpr Rgb white_light{1000, 1000, 1000};
constexpr scene::Material red_glass{.coverage = 0, .glazing = 1, .transmittance = {0.8F, 0.4F, 0}};

auto is_about(double expected, double share = 0.01) {
  return testing::DoubleNear(expected, share * expected);
}

Rooms& sheet(Rooms& rooms, const std::string& name, scene::Material material, double height) {
  return rooms.object(name, material).quad({-50, height, -50}, along_z * 100, along_x * 100);
}

Rooms black_floor() {
  Rooms rooms;
  return sheet(rooms, "floor", grey(0), 0);
}

Vector under_sun(const Rooms& rooms, Vector direction = along_y, Method method = Method::tuned) {
  const Bake bake(rooms, {.lighting = {.suns = {{direction, white_light}}},
                          .sensors = {{{0.1, 0, 0.3}, along_y}},
                          .accuracy = {.tolerance = 0.01},
                          .method = method});
  return bake.solver.reading(0).irradiance.as<double>();
}

TEST(Backs, ARoomWoundOutwardsHoldsTheSameLight) {
  Rooms rooms = Rooms().object("walls", grey(0.8F)).box({}, {3, 2, 1});
  rooms.scene.lamps.push_back({{0.7, 1.2, 0.5}, {10, 10, 10}});
  EXPECT_THAT(Bake(rooms).mean_of("walls (back)").y,
              is_about(0.8 * 4 * std::numbers::pi * 10 / (22 * (1 - 0.8))));
}

TEST(Backs, ThatNoLightReachesAreNotSolved) {
  Rooms rooms = Rooms().object("walls", grey(0.5)).room({}, {4, 4, 4});
  rooms.scene.lamps.push_back({{2, 3, 2}, white_light});
  rooms.object("crate", grey(0.5))
      .box({1, 0, 1}, {2, 1, 2})
      .object("ball", grey(0.5))
      .sphere({3, 2, 3}, 0.5, 8);
  rooms.object("flag", grey(0.5)).quad({1, 3, 1}, along_x / 100, along_y / 100);
  EXPECT_THAT(radiosity::Model(rooms.scene, {}).objects,
              testing::ElementsAre("walls", "crate", "ball", "flag", "flag (back)"));
}

TEST(Backs, AreFoundWhereOnlyALittleOfTheSkyReaches) {
  Rooms rooms = Rooms().object("walls", grey(0.5));
  for (const Vector side : {along_x, along_z}) {
    const Vector across = cross(along_y, side) * 4;
    for (const double end : {-2, 2}) rooms.quad(side * end - across / 2, along_y * 3, across);
  }
  rooms.quad({-2, 0, -2}, along_z * 4, along_x * 4).quad({-2, 3, -2}, along_x * 3.99, along_z * 4);
  rooms.object("card", grey(0.5)).quad(along_y, along_x / 10, along_z / 10);
  EXPECT_THAT(radiosity::Model(rooms.scene, {.sky = white_light}).objects,
              testing::Contains("card (back)"));
}

TEST(Holes, AreSharedByFacesThatLieInEachOther) {
  Rooms rooms = black_floor();
  sheet(rooms, "net", {.coverage = 0.5F}, 1).quad({50, 1, -50}, along_z * 100, along_x * -100);
  EXPECT_THAT(under_sun(rooms).x, is_about(500, 0.02));
}

TEST(Backs, EmitOnlyIfTheMaterialSaysSo) {
  for (const std::uint16_t both : std::array<std::uint16_t, 2>{0, 1}) {
    Rooms rooms = black_floor();
    sheet(rooms, "panel", {.emission = white_light, .emits_from_back = both}, 0.1);
    EXPECT_NEAR(Bake(rooms, {.sensors = {{{}, along_y}}}).lux_at(0), both * 1000, 10);
  }
}

TEST(Holes, PassTheirShareWhileTheRestReflects) {
  for (const Method method : {Method::tuned, Method::reference}) {
    Rooms rooms = black_floor();
    sheet(rooms, "upper", {.coverage = 0.25F}, 2);
    sheet(rooms, "lower", {.coverage = 0.5F}, 1);
    EXPECT_THAT(under_sun(rooms, along_y, method).x, is_about(1000 * 0.75 * 0.5, 0.02));
  }
  Rooms rooms;
  sheet(rooms, "net",
        {.reflectance = {0.8F, 0.8F, 0.8F}, .emission = white_light, .coverage = 0.5F}, 0);
  const Bake bake(rooms, {.lighting = {.suns = {{along_y, white_light}}},
                          .sensors = {{along_y / 10, -along_y}}});
  EXPECT_THAT(bake.lux_at(0), is_about(0.5 * (800 + 1000), 0.02));
}

TEST(Glass, CountsOnceAsAFinelyDividedSlabInMillimetres) {
  Rooms rooms = black_floor().object("pane", red_glass);
  for (int x = -50; x < 50; x += 5) {
    for (int z = -50; z < 50; z += 5) {
      const Vector corner = scene::Triple<int>{x, 10, z}.as<double>();
      rooms.quad(corner, along_x * 5, along_z * 5)
          .quad(corner + along_y * 2, along_z * 5, along_x * 5);
    }
  }
  EXPECT_THAT(under_sun(rooms).x, is_about(800));
}

TEST(Glass, HasColourAndCountsOnceAsABox) {
  Rooms flat = black_floor();
  sheet(flat, "pane", red_glass, 1);
  const Rooms box = black_floor().object("pane", red_glass).box({-2, 1, -2}, {2, 1.006, 2});
  for (const Rooms& rooms : {flat, box})
    EXPECT_THAT(under_sun(rooms), testing::FieldsAre(is_about(800), is_about(400), 0));
  EXPECT_THAT(under_sun(sheet(flat, "second", red_glass, 1.016)).x, is_about(640));
}

// At Brewster's angle, one polarisation passes whole. Each surface reflects the share
// ((n² - 1) / (n² + 1))² of the other, and a slab passes (1 - r) / (1 + r).
TEST(Glass, PassesLessAtASlant) {
  constexpr double n = 1.52;
  const auto head_on = static_cast<float>(2 * n / (n * n + 1));
  const double reflected = std::pow((n * n - 1) / (n * n + 1), 2);
  Rooms rooms = black_floor();
  sheet(rooms, "pane", {.coverage = 0, .glazing = 1, .transmittance = Rgb{1, 1, 1} * head_on}, 1);
  const Vector sun = unit(Vector{n, 1, 0});
  EXPECT_THAT(under_sun(rooms, sun).x,
              is_about(1000 * sun.y * (1 + (1 - reflected) / (1 + reflected)) / 2, 0.001));
}

TEST(Emitters, APanelShinesInAGlowingCeiling) {
  // The form factor to a square of side s, from s below its middle.
  const double panel = 4 / std::numbers::pi * std::atan(1 / std::sqrt(5)) / std::sqrt(5);
  Rooms rooms = black_floor()
                    .object("ceiling", grey(0, 500))
                    .quad({-50, 1, -50}, along_x * 100, along_z * 100);
  rooms.object("panel", grey(0, 1000)).quad({-0.5, 1, -0.5}, along_x, along_z);
  EXPECT_THAT(Bake(rooms, {.sensors = {{{}, along_y}}}).lux_at(0), is_about(500 + 500 * panel));
}

TEST(Emitters, ALampFadesOutAtItsRange) {
  Rooms rooms = black_floor();
  rooms.scene.lamps.push_back({.position = along_y, .intensity = white_light, .range = 2});
  const Bake bake(rooms, {.sensors = {{{}, along_y}, {along_x * 2, along_y}}});
  EXPECT_THAT(bake.lux_at(0), is_about(1000 * (1 - 1 / 16.0)));
  EXPECT_EQ(bake.lux_at(1), 0);
}

/// A black roof over the floor, with a square opening of this side in the middle.
Rooms& add_roof(Rooms& rooms, double opening) {
  const double half = opening / 2;
  return rooms.object("roof", grey(0))
      .quad({-60, 6, -60}, along_x * (60 - half), along_z * 120)
      .quad({half, 6, -60}, along_x * (60 - half), along_z * 120)
      .quad({-half, 6, -60}, along_x * opening, along_z * (60 - half))
      .quad({-half, 6, half}, along_x * opening, along_z * (60 - half));
}

TEST(Sun, ASmallPatchIsFoundOnEitherSideOfAVastFloor) {
  for (const double winding : {1, -1}) {
    Rooms rooms = Rooms()
                      .object("floor", grey(0.5))
                      .quad({-50 * winding, 0, -50}, along_z * 100, along_x * (100 * winding));
    const Bake bake(add_roof(rooms, 0.2), {.lighting = {.suns = {{along_y, white_light}}},
                                           .sensors = {{{4, 3, 0}, -along_y}}});
    // From 5 away, the patch is as good as a point.
    EXPECT_THAT(bake.lux_at(0), is_about(500 * 0.04 * 0.6 * 0.6 / (std::numbers::pi * 25), 0.02));
  }
}

TEST(Sun, APatchOnARugLightsTheRoomOnlyFromTheRug) {
  Rooms rooms =
      Rooms().object("floor", grey(0.9F)).quad({-50, 0, -50}, along_x * 100, along_z * 100);
  rooms.object("rug", grey(0.1F)).quad({-9, 0, -9}, along_z * 18, along_x * 18);
  const Bake bake(add_roof(rooms, 0.2),
                  {.lighting = {.suns = {{along_y, white_light}}, .lit_backs = {{0, 1}}},
                   .sensors = {{{4, 3, 0}, -along_y}}});
  EXPECT_THAT(bake.lux_at(0), is_about(100 * 0.04 * 0.6 * 0.6 / (std::numbers::pi * 25), 0.02));
}

TEST(Sun, AShadowHasASharpEdgeInTheMesh) {
  Rooms rooms;
  add_roof(sheet(rooms, "floor", grey(0.5), 0), 8);
  const scene::LitMesh mesh = Bake(rooms, {.lighting = {.suns = {{along_y, white_light}}}}).mesh();
  double lit_area = 0;
  for (const auto& [a, b, c] : mesh.faces) {
    const double area = length(cross(mesh.positions[b] - mesh.positions[a],
                                     mesh.positions[c] - mesh.positions[a])) /
                        2;
    if (std::min({mesh.radiosity[a].x, mesh.radiosity[b].x, mesh.radiosity[c].x}) > 490)
      lit_area += area;
  }
  EXPECT_THAT(lit_area, is_about(64));
}

}  // namespace
}  // namespace tessarun::test
