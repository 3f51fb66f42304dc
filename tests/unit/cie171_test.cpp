// The analytical cases of CIE 171:2006 that apply to diffuse rooms and glass, with values from
// their formulas. Each records its worst error, for the table in docs/daylight.md.

#include <gmock/gmock.h>

#include <numbers>

#include "common/scene/luminaires/luminaire_files.hpp"
#include "support/daylight_files.hpp"
#include "support/rooms.hpp"
#include "support/scratch.hpp"

namespace tessarun::test {
namespace {

using radiosity::Sensor;

class Cie171 : public testing::Test {
 protected:
  static constexpr double pi = std::numbers::pi;
  static constexpr Vector x{1, 0, 0};
  static constexpr Vector y{0, 1, 0};
  static constexpr Vector z{0, 0, 1};

  void TearDown() override { RecordProperty("worst_error", std::to_string(worst_)); }

  void expect_within(double share, double found, double expected) {
    worst_ = std::max(worst_, std::abs(found / expected - 1));
    EXPECT_NEAR(found, expected, share * expected);
  }

  /// The lux from a parallelogram whose exitance depends on the direction to it.
  static double from_opening(const Sensor& sensor, Vector corner, Vector u, Vector v,
                             const auto& exitance) {
    constexpr int steps = 100;
    double total = 0;
    for (int row = 0; row < steps; ++row) {
      for (int column = 0; column < steps; ++column) {
        const Vector way =
            corner + u * ((column + 0.5) / steps) + v * ((row + 0.5) / steps) - sensor.position;
        total += exitance(unit(way)) * dot(way, sensor.normal) * std::abs(dot(way, cross(u, v))) /
                 std::pow(dot(way, way), 2);
      }
    }
    return total / (pi * steps * steps);
  }

  static std::vector<Sensor> on_the_floor() {
    return {{{0.25, 0, 0.25}, y}, {{1.25, 0, 0.75}, y}, {{2, 0, 2}, y}};
  }

  static Rooms lit_by(Rooms rooms, const Candelas& candelas, double side,
                      const std::string& place) {
    const Scratch scratch;
    std::ignore = scratch.file("a.ies", ies_text(candelas, {0}, side));
    const scene::PlacedLuminaires placed =
        scene::read_luminaires(scratch.file("t.csv", "file,x,y,z\na.ies," + place), y, {}, {});
    rooms.scene.lamps = placed.lamps;
    rooms.scene.luminaires = placed.luminaires;
    return rooms;
  }

  static Rooms black_floor() { return Rooms().object("floor", grey(0)).quad({}, z * 4, x * 4); }

  /// 4 m square and 3 m high, with an opening of 1 m in the roof, or of 2 x 1 m in the wall at z
  /// = 4.
  static Rooms open_room(bool is_in_roof, float reflectance) {
    Rooms rooms = Rooms()
                      .object("room", grey(reflectance))
                      .quad({}, z * 4, x * 4)
                      .quad({}, x * 4, y * 3)
                      .quad({}, y * 3, z * 4)
                      .quad(x * 4, z * 4, y * 3);
    const auto framed = [&](Vector corner, Vector u, Vector v, double a, double b) {
      rooms.quad(corner, u * a, v).quad(corner + u * (1 - a), u * a, v);
      rooms.quad(corner + u * a, u * (1 - 2 * a), v * b)
          .quad(corner + u * a + v * (1 - b), u * (1 - 2 * a), v * b);
    };
    if (is_in_roof) framed(y * 3, x * 4, z * 4, 0.375, 0.375);
    if (!is_in_roof) framed(z * 4, y * 3, x * 4, 1.0 / 3, 0.25);
    return is_in_roof ? rooms.quad(z * 4, y * 3, x * 4) : rooms.quad(y * 3, x * 4, z * 4);
  }

  /// ISO 15469, with the sun 60 degrees high in the south.
  void expect_sky_components(bool is_in_roof) {
    const std::vector<std::array<double, 5>> types{
        {4, -0.7, 0, -1, 0},        {4, -0.7, 2, -1.5, 0.15},  {1.1, -0.8, 0, -1, 0},
        {1.1, -0.8, 2, -1.5, 0.15}, {0, -1, 0, -1, 0},         {0, -1, 2, -1.5, 0.15},
        {0, -1, 5, -2.5, 0.3},      {0, -1, 10, -3, 0.45},     {-1, -0.55, 2, -1.5, 0.15},
        {-1, -0.55, 5, -2.5, 0.3},  {-1, -0.55, 10, -3, 0.45}, {-1, -0.32, 10, -3, 0.45},
        {-1, -0.32, 16, -3, 0.3},   {-1, -0.15, 16, -3, 0.3},  {-1, -0.15, 24, -2.8, 0.15}};
    const Vector sun{0, std::sqrt(0.75), 0.5};
    for (int type = 0; type <= 15; ++type) {
      SCOPED_TRACE(type);
      const auto luminance = [&](Vector way) {
        if (type == 0) return 1 + 2 * way.y;
        const auto [a, b, c, d, e] = types[type - 1];
        const double angle = std::acos(std::min(dot(way, sun), 1.0));
        return (1 + a * std::exp(b / way.y)) *
               (1 + c * (std::exp(d * angle) - std::exp(d * pi / 2)) +
                e * std::pow(std::cos(angle), 2));
      };
      double outside = from_opening({{}, y}, {-1, 1, -1}, x * 2, z * 2, luminance);
      for (const double side : {-1, 1})
        outside += from_opening({{}, y}, {side, 0, -1}, y, z * 2, luminance) +
                   from_opening({{}, y}, {-1, 0, side}, y, x * 2, luminance);
      const daylight::SkyShape shape =
          type == 0 ? daylight::overcast_sky : daylight::general_sky(type);
      const Bake bake(open_room(is_in_roof, 0), {.lighting = {.sky = {100, 100, 100},
                                                              .sky_shape = shape.normalised(sun.y),
                                                              .sky_sun = sun},
                                                 .sensors = on_the_floor()});
      for (std::size_t index = 0; const Sensor& sensor : on_the_floor()) {
        const double inside = is_in_roof ? from_opening(sensor, {1.5, 3, 1.5}, x, z, luminance)
                                         : from_opening(sensor, {1, 1, 4}, x * 2, y, luminance);
        expect_within(0.02, bake.lux_at(index++), 100 * inside / outside);
      }
    }
  }

 private:
  double worst_ = 0;
};

TEST_F(Cie171, Cases52And53PointAndAreaLuminaires) {
  const auto lambertian = [](double down, double /*around*/) {
    return 1000 * std::max(0.0, std::cos(down));
  };
  for (const double side : {0.001, 1.0}) {
    const Bake bake(lit_by(black_floor(), lambertian, side, "2,3,2"), {.sensors = on_the_floor()});
    for (std::size_t index = 0; const Sensor& sensor : on_the_floor()) {
      expect_within(0.005, bake.lux_at(index++),
                    from_opening(sensor, {2 - side / 2, 3, 2 - side / 2}, x * side, z * side,
                                 [=](Vector /*way*/) { return 1000 * pi / side / side; }));
    }
  }
}

TEST_F(Cie171, Case54TheFluxThroughAnOpeningIsKept) {
  constexpr float reflectance = 0.001F;
  const Bake bake(
      open_room(true, reflectance),
      {.lighting = {.sky = {100, 100, 100}, .sky_shape = daylight::overcast_sky.normalised(1)}});
  expect_within(0.015, bake.mean_of("room").x / reflectance * (80 - 1), 100);
}

// A slab of index 1.52, whose glass passes 0.96 of the light on a path straight across it.
TEST_F(Cie171, Case55GlassPassesLessAtASlant) {
  const auto transmittance = [](double angle) {
    const double inner = std::asin(std::sin(angle) / 1.52);
    const double unabsorbed = std::pow(0.96, 1 / std::cos(inner));
    double mean = 0;
    for (const double amplitude : {std::sin(angle - inner) / std::sin(angle + inner),
                                   std::tan(angle - inner) / std::tan(angle + inner)}) {
      const double reflected = amplitude * amplitude;
      mean +=
          std::pow(1 - reflected, 2) * unabsorbed / (1 - std::pow(reflected * unabsorbed, 2)) / 2;
    }
    return mean;
  };
  const auto head_on = static_cast<float>(transmittance(1e-4));
  const Rooms rooms =
      black_floor()
          .object("pane", {.coverage = 0, .glazing = 1, .transmittance = Rgb{1, 1, 1} * head_on})
          .quad(y / 10, z * 4, x * 4);
  for (int degrees = 10; degrees <= 80; degrees += 10) {
    const double angle = degrees * pi / 180;
    const Bake bake(rooms,
                    {.lighting = {.suns = {{{std::sin(angle), std::cos(angle), 0}, {1, 1, 1}}}},
                     .sensors = {{{2, 0, 2}, y}}});
    expect_within(0.03, bake.lux_at(0), std::cos(angle) * transmittance(angle));
  }
}

TEST_F(Cie171, Case56ASunlitPatchReflectsDiffusely) {
  const std::vector<Sensor> sensors{
      {{2, 3, 2}, -y}, {{0.5, 3, 1}, -y}, {{4, 0.75, 2}, -x}, {{4, 2.25, 2}, -x}};
  const Bake bake(
      Rooms().object("patch", grey(0.8F)).quad({1.75, 0, 1.75}, z / 2, x / 2),
      {.lighting = {.suns = {{unit(Vector{1, 1, 0}), {1000, 1000, 1000}}}}, .sensors = sensors});
  for (std::size_t index = 0; const Sensor& sensor : sensors) {
    expect_within(0.03, bake.lux_at(index++),
                  from_opening(sensor, {1.75, 0, 1.75}, z / 2, x / 2,
                               [](Vector /*way*/) { return 800 * std::sqrt(0.5); }));
  }
}

// The mean of the light that has bounced is flux * reflectance / (area * (1 - reflectance)).
TEST_F(Cie171, Case58ACubeKeepsItsReflectedLight) {
  for (const float reflectance : {0.2F, 0.5F, 0.8F, 0.9F}) {
    const Bake bake(lit_by(
        Rooms().object("cube", grey(reflectance)).room({}, {4, 4, 4}),
        [](double /*down*/, double /*around*/) { return 10'000 / (4 * pi); }, 0, "2,2,2"));
    expect_within(0.01, bake.mean_of("cube").x, 10'000 * reflectance / (96 * (1 - reflectance)));
  }
}

TEST_F(Cie171, Case59SkyComponentsUnderARoofOpening) { expect_sky_components(true); }

TEST_F(Cie171, Case511SkyComponentsBehindAFacadeOpening) { expect_sky_components(false); }

}  // namespace
}  // namespace tessarun::test
