#include <gmock/gmock.h>

#include <numbers>
#include <numeric>

#include "common/radiosity/solution_stats.hpp"
#include "support/rooms.hpp"
#include "support/scratch.hpp"

namespace tessarun::test {
namespace {

using radiosity::Method;

constexpr Vector east{1, 0, 0};
constexpr Vector up{0, 1, 0};
constexpr Vector south{0, 0, 1};

// Form factors of unit squares, from their closed forms. The blocked pair is Shapiro's, as in
// NISTIR 6925.
constexpr double facing_squares = 0.1998248957;
constexpr double squares_at_a_corner = 0.2000437761;
constexpr double blocked_squares = 0.1156206;

auto is_within(double share, double expected) {
  return testing::DoubleNear(expected, share * expected);
}

Rooms emitter_at(Vector origin, double side = 1) {
  return Rooms().object("emitter", grey(0, 1)).quad(origin, south * side, east * side);
}

Rooms facing_pair(Vector origin = {}, double side = 1) {
  return emitter_at(origin, side)
      .object("receiver", grey(0.5))
      .quad(origin + up * side, east * side, south * side);
}

Rooms ground() {
  return Rooms().object("ground", grey(0.5)).quad({-5, 0, -5}, south * 10, east * 10);
}

class RadiosityKernels : public testing::TestWithParam<Method> {
 protected:
  static Bake bake(const Rooms& rooms) { return Bake(rooms, {.method = GetParam()}); }
};

INSTANTIATE_TEST_SUITE_P(, RadiosityKernels, testing::Values(Method::tuned, Method::reference),
                         [](const auto& test) {
                           return test.param == Method::tuned ? "Tuned" : "Reference";
                         });

TEST_P(RadiosityKernels, MatchTheFormFactorsOfSquares) {
  EXPECT_THAT(bake(facing_pair()).mean_of("receiver").x, is_within(0.01, 0.5 * facing_squares));
  EXPECT_THAT(
      bake(emitter_at({}).object("receiver", grey(0.5)).quad({}, east, up)).mean_of("receiver").x,
      is_within(0.01, 0.5 * squares_at_a_corner));
  EXPECT_THAT(
      bake(facing_pair().object("blocker", grey(0)).quad({0.25, 0.75, 0.25}, east / 2, south / 2))
          .mean_of("receiver")
          .x,
      is_within(0.01, 0.5 * blocked_squares));
}

TEST_P(RadiosityKernels, ConvergeInAFurnaceOfReflectanceUpToNineTenths) {
  const Bake furnace =
      bake(Rooms().object("walls", {{0.2F, 0.5F, 0.9F}, {1, 1, 1}}).room({}, {1, 1, 1}));
  EXPECT_THAT(furnace.mean_of("walls"),
              testing::FieldsAre(is_within(0.01, 1.25), is_within(0.01, 2), is_within(0.01, 10)));
  EXPECT_TRUE(furnace.solver.state().has_converged);
}

// All that the lamp emits is absorbed, wherever it lands.
TEST_P(RadiosityKernels, ConserveThePowerOfALampInAPaleRoom) {
  Rooms rooms = Rooms().object("walls", grey(0.9F)).room({}, {3, 2, 1});
  rooms.scene.lamps.push_back({{0.7, 1.2, 0.5}, {10, 10, 10}});
  const double irradiance = 4 * std::numbers::pi * 10 / (22 * (1 - 0.9));
  EXPECT_THAT(bake(rooms).mean_of("walls").y, is_within(0.01, 0.9 * irradiance));
}

TEST(Radiosity, TheUnitAndTheOriginChangeNothing) {
  for (const auto& [origin, side] :
       {std::pair{Vector{512345.678, 300, 5403210.987}, 1.0}, {{}, 1e-6}, {{}, 1e7}}) {
    EXPECT_THAT(Bake(facing_pair(origin, side)).mean_of("receiver").x,
                is_within(0.01, 0.5 * facing_squares));
  }
}

TEST(Radiosity, LightThatNeverDiesAwayIsReported) {
  const Bake mirror_box(Rooms().object("walls", grey(1, 1)).room({}, {1, 1, 1}),
                        {.accuracy = {0.2, 64}});
  EXPECT_FALSE(mirror_box.solver.state().has_converged);
  EXPECT_TRUE(is_finite(mirror_box.mean_of("walls")));
}

TEST(Radiosity, ADimRoomIsAsAccurateBesideABrightOne) {
  const auto with_lamp = [](Rooms rooms, const std::string& name, double x, float candela) {
    rooms.object(name, grey(0.8F)).room({x, 0, 0}, {x + 1, 1, 1});
    rooms.scene.lamps.push_back({{x + 0.4, 0.6, 0.5}, Rgb{1, 1, 1} * candela});
    return rooms;
  };
  const Bake bake(with_lamp(with_lamp({}, "bright", 0, 100), "dim", 1.1, 1));
  const double per_candela = 0.8 * 4 * std::numbers::pi / (6 * (1 - 0.8));
  EXPECT_THAT(bake.mean_of("bright").x, is_within(0.01, 100 * per_candela));
  EXPECT_THAT(bake.mean_of("dim").x, is_within(0.02, per_candela));
}

TEST(Radiosity, ARoomIsAsAccurateAboveAVastGround) {
  Rooms rooms =
      Rooms().object("ground", grey(0.5)).quad({-500, -1, -500}, south * 1000, east * 1000);
  rooms.object("walls", grey(0.9F)).room({}, {4, 4, 4});
  rooms.scene.lamps.push_back({{1, 2, 2}, {10, 10, 10}});
  EXPECT_THAT(Bake(rooms).mean_of("walls").y,
              is_within(0.01, 0.9 * 4 * std::numbers::pi * 10 / (96 * (1 - 0.9))));
}

TEST(Radiosity, AStrayFaceThatWouldRuinThePrecisionIsNamed) {
  Rooms rooms = Rooms().object("walls", grey(0.5, 1)).room({5e5, 0, 5e6}, {5e5 + 4, 4, 5e6 + 4});
  rooms.object("stray", grey(0.5)).quad({}, east, south);
  EXPECT_THAT([&] { Bake{rooms}; }, is_refused_with("'stray' reaches"));
}

TEST(Radiosity, ALampThatIsGivenTwiceShinesOnce) {
  const Bake bake(facing_pair().object("twin", grey(0, 1)).quad(east, -east, south));
  EXPECT_THAT(bake.mean_of("receiver").x, is_within(0.01, 0.5 * facing_squares));
  EXPECT_THAT(bake.model.warnings, testing::ElementsAre(testing::HasSubstr("'twin'")));
}

TEST(Radiosity, SensorsReadTheSkyAndTheSunInLux) {
  const std::vector<radiosity::Sensor> sensors{
      {{1, 0, 1}, up}, {{0, 0.001, 0}, east}, {{0, 0.01, 0}, -up}};
  const Bake overcast(ground(), {{.sky = {1000, 1000, 1000}}, sensors});
  EXPECT_THAT(overcast.lux_at(0), is_within(0.01, 1000));
  EXPECT_THAT(overcast.lux_at(1), is_within(0.01, 1000 / 2.0 + 500 / 2.0));
  EXPECT_THAT(overcast.lux_at(2), is_within(0.01, 500));

  const Bake sunny(ground(), {{.suns = {{{0.6, 0.8, 0}, {1000, 1000, 1000}}}}, sensors});
  EXPECT_THAT(sunny.lux_at(0), is_within(0.01, 800));
  EXPECT_THAT(sunny.lux_at(1), is_within(0.01, 600 + 400 / 2.0));
}

TEST(Radiosity, ASpotFallsOffWithTheSquareAndEndsAtItsCone) {
  Rooms rooms = ground();
  rooms.scene.lamps.push_back({up * 2, {100, 100, 100}, -up, 0.8F, 0.7F});
  const Bake bake(rooms, {.sensors = {{{}, up}, {east, up}, {east * 3, up}}});
  EXPECT_THAT(bake.lux_at(0), is_within(0.001, 100 / 4.0));
  EXPECT_THAT(bake.lux_at(1), is_within(0.001, 100 / 5.0 * 2 / std::sqrt(5)));
  EXPECT_EQ(bake.lux_at(2), 0);
}

TEST(Radiosity, AnExcludedObjectCastsNoShadow) {
  const Rooms rooms = facing_pair().object("pane", grey(0)).quad(up / 2, east, south);
  EXPECT_THAT(Bake(rooms, {{.excluded = {"pane"}}}).mean_of("receiver").x,
              is_within(0.01, 0.5 * facing_squares));
  EXPECT_THAT([&] { Bake(rooms, {{.excluded = {"pain"}}}); }, is_refused_with("'pane'"));
}

TEST(Radiosity, AFaceTurnedAwayIsLitOnItsBack) {
  const Rooms rooms = emitter_at({}).object("receiver", grey(0.5)).quad(up, south, east);
  const Bake bake(rooms);
  EXPECT_EQ(bake.mean_of("receiver").x, 0);
  EXPECT_THAT(bake.mean_of("receiver (back)").x, is_within(0.01, 0.5 * facing_squares));
  EXPECT_THAT(Bake(rooms, {{.two_sided = true}}).mean_of("receiver").x,
              is_within(0.01, 0.5 * facing_squares / 2));
}

TEST(Radiosity, FacesBackToBackDoNotShadeEachOther) {
  const Bake bake(facing_pair()
                      .object("roof", grey(0.5))
                      .quad(up, south, east)
                      .object("base", grey(0.5))
                      .quad({}, east, south));
  EXPECT_THAT(bake.mean_of("receiver").x, is_within(0.01, 0.5 * facing_squares));
  EXPECT_EQ(bake.mean_of("roof").x, 0);
}

TEST(Radiosity, ASceneWithoutLightIsRefused) {
  EXPECT_THAT([] { Bake{ground()}; }, is_refused_with("--sky"));
}

TEST(Sensors, AreReadAsTypedOrExported) {
  const Scratch scratch;
  for (const std::string text :
       {"1 2 3 0 0 2\n",
        "\xEF\xBB\xBFx,y,z,nx,ny,nz\r\n1,2,3,0,0,1\r\n",
        "# desk\n\n+1\t2.0\t\t3e0\t0\t0\t1",
        "1,\t2,\t3,\t0, 0, 1 # desk",
        "sep=;\nRemarks;nz;ny;nx;X (m);Y (m);Z (m)\n\"a; #1\";1;0;0;1;2;3\n;;;;;;\n",
        ",x,y,z,Normal X,Normal Y,Normal Z\n0,1,2,3,0,0,1",
        "Name\tx\ty\tz\tnx\tny\tnz\n\t1\t2\t3\t0\t0\t1",
        "x (m) y (m) z (m) nx ny nz\n1\u00a02 3 0 0 1",
        "Desks, floor 2\n2024-05-01\n\nname,x,y,z,nx,ny,nz\n,m,m,m,-,-,-\nA,1,2,3,0,0,1",
        "x;y;z;nx;ny;nz\n1,000;2,0;3;0;0;,5",
        "1,0\t2\t3\t0\t0\t1",
        "# nx,ny,nz,x,y,z\n0,0,1,1,2,3",
        "# z y x nx ny nz\n# in metres\n3 2 1 0 0 1",
        "# columns: x y z nx ny nz\n1 2 3 0 0 1",
        "#,x,y,z,nx,ny,nz\n7,1,2,3,0,0,1",
        "# 750 mm high (20 mm thick)\n1 2 3 0 0 1",
        "name,x,y,z,nx,ny,nz\n#2,1,2,3,0,0,1\n#1 is gone\n# B,4,5,6,0,0,1",
        "id,x,y,z,nx,ny,nz\n1,1,2,3,0,0,1\n#2,4,5,6,0,0,1",
        "name,x,y,z,nx,ny,nz\nDesk #2; 24\" wide,1,2,3,0,0,1 # or 4,5",
        "name,x_m,y_m,z_m,nx,ny,nz\n\"by the \"\"door\"\",\r\n# left\",1,2,3,0,0,1"}) {
    EXPECT_THAT(radiosity::read_sensors(scratch.file("s.pts", text)),
                testing::ElementsAre(testing::FieldsAre(Vector{1, 2, 3}, south)))
        << text;
  }
  for (const auto& [text, cause] :
       {std::pair{"1 2 3\n", "3 values and no nx"},
        {"0,5;1.250;0,5;0;0;1", "decimals with a point"},
        {"x (mm),y (mm),z (mm),nx,ny,nz\n1,2,3,0,0,1", "x is in 'mm'"},
        {"x,y,z,nx,ny,nz\nm,m,ft\n1,2,3,0,0,1", "z is in 'ft'"},
        {"name,x,y,z,nx,ny,nz\n\"A\nB\",1,2,3,0,0,1\nTotal,1,2,3,0,0,1", ":4: the row 'Total'"},
        {"name,x,y,z,nx,ny,nz\nA,1,2,3,0,0,1\nB,2,2,3,0,0,1\nSumme,3,4,6,0,0,2", "the total"},
        {"Position (mm),,,Normal,,\nx,y,z,nx,ny,nz\n1,2,3,0,0,1", ":1: lengths are in 'mm'"},
        {"x,y,z,nx,ny,nz,Unit\n1,2,3,0,0,1,in", ":2: lengths are in 'in'"},
        {"mm,mm,mm,,,\nx,y,z,nx,ny,nz\n1,2,3,0,0,1", ":1: lengths are in 'mm'"},
        {"x y z nx ny nz\n# cm cm cm\n1 2 3 0 0 1", ":2: lengths are in 'cm'"},
        {"x,y,z,nx,ny,nz,Unit\n1,2,3,0,0,1,mm", ":2: lengths are in 'mm'"},
        {"name,x,y,z,nx,ny,nz\nA,1,2,3,0,0,1\nAvg,1,2,3,0,0,1", ":3: the row 'Avg'"},
        {"name,x,y,z,nx,ny,nz\nA,,,,,,\nB,1,2,3,0,0,1", "no x"},
        {"1,5,2,3,0,0,1", "7 values"},
        {"1,,3,0,0,1", "no y"},
        {"x,y,z,rx,ry,rz\n1,2,3,90,0,0", ":1: the column 'nx' is missing"},
        {"Desks\n1 2 3 0 0 1", "a title starts with #"},
        {"\u22121 2 3 0 0 1", "minus sign"},
        {"1,500\t2\t3\t0\t0\t1", "decimals"},
        {"1 2 nan 0 0 1", "finite"},
        {"1 2 3 0 0 0", "direction"},
        {"# none\n", "no sensor"},
        {"#N/A,1,1,0,0,1\n", "spreadsheet"}}) {
    const std::string path = scratch.file("s.pts", text);
    EXPECT_THAT([&] { return radiosity::read_sensors(path); }, is_refused_with(cause));
  }
}

}  // namespace
}  // namespace tessarun::test
