#include <gmock/gmock.h>

#include <numbers>

#include "common/scene/luminaires/luminaire_files.hpp"
#include "support/daylight_files.hpp"
#include "support/scratch.hpp"

namespace tessarun::test {
namespace {

using scene::Vector;

constexpr double half_turn = std::numbers::pi;

scene::Photometry photometry_in(const std::string& name, const std::string& text) {
  return scene::read_photometry(Scratch().file(name, text));
}

void expect_pattern(const scene::Photometry& photometry, const Candelas& candelas) {
  for (const double down : {0.3, 1.0, 2.2}) {
    for (int step = 0; step < 13; ++step) {
      const double around = 0.1 + 0.5 * step;
      const Vector way{std::sin(down) * std::cos(around), std::sin(down) * std::sin(around),
                       -std::cos(down)};
      EXPECT_NEAR(photometry.towards(way.as<float>()) / candelas(down, around), 1, 0.015)
          << down << " " << around;
    }
  }
}

/// With just the symmetry of that number in EULUMDAT.
Candelas pattern_with(int symmetry) {
  return [=](double down, double around) {
    const std::array sideways{std::cos(around - 1), 0.0, std::cos(around), std::sin(around),
                              std::cos(2 * around)};
    return 300 + 100 * std::cos(down) + 80 * std::sin(down) * sideways.at(symmetry);
  };
}

TEST(LuminaireFile, EachSymmetryFillsTheSphere) {
  const std::array planes{planes_between(0, 360), planes_between(0, 0), planes_between(0, 180),
                          planes_between(90, 270), planes_between(0, 90)};
  for (int symmetry = 0; symmetry < 5; ++symmetry) {
    SCOPED_TRACE(symmetry);
    const Candelas pattern = pattern_with(symmetry);
    const scene::Photometry ies = photometry_in("a.IES", ies_text(pattern, planes.at(symmetry)));
    expect_pattern(ies, pattern);
    EXPECT_NEAR(ies.lumens(), 4 * half_turn * 300, 1);
    expect_pattern(photometry_in("a.LDT", eulumdat_text(pattern, symmetry)), pattern);
  }
}

TEST(LuminaireFile, FactorsSizesAndFloodlightsMeanWhatTheStandardSays) {
  const std::string numbers = "1,1000,2,2,1,1,1,1,4,0\n0.9 1.1 40\n0 90\n0\n100 100";
  const scene::Photometry old = photometry_in("a.ies", "A troffer\nTILT=NONE\n" + numbers);
  EXPECT_FLOAT_EQ(old.towards({0, 0, -1}), 100 * 2 * 0.9F * 1.1F);
  EXPECT_EQ(old.towards({0, 0, 1}), 0);
  EXPECT_DOUBLE_EQ(old.length, 4 * 0.3048);
  const scene::Photometry recent =
      photometry_in("a.ies", "IES:LM-63-2019\nTILT=INCLUDE\n1 2 0 90 1 0.8\n" + numbers);
  EXPECT_FLOAT_EQ(recent.towards({0, 0, -1}), 100 * 2 * 0.9F);
  EXPECT_FLOAT_EQ(recent.factor_at_tilt(45), 0.9F);
  const scene::Photometry flood =
      photometry_in("a.ies", "TILT=NONE\n1 -1 1 2 2 2 2 0 0 0 1 1 9\n-90 90\n0 90\n0 200 0 0");
  EXPECT_NEAR(flood.towards({1, 0, -1}), 150, 0.01);
  EXPECT_NEAR(flood.towards({0, -1, -1}), 50, 0.01);
  EXPECT_DOUBLE_EQ(photometry_in("a.ldt", eulumdat_text(pattern_with(1), 1)).width, 1.2);
}

TEST(LuminaireFile, DamageIsRefusedWithItsLineAndCause) {
  const std::string head = "TILT=NONE\n1 -1 1 2 1 1 2 0 0 0\n1 1 9\n";
  for (const auto& entry : std::map<std::string, std::string>{
           {"IESNA\n1 2 3\n", "a.ies:2: the file ends before its TILT= line"},
           {"TILT=lamp.tlt\n", "a.ies:1: tilt factors in another file"},
           {head + "0 90\n0\n100", "a.ies:6: the file ends before an intensity"},
           {head + "90 0\n0\n1 1", "a.ies:4: a vertical angle of 0 follows 90"},
           {head + "0 90\n0\n1 l00", "a.ies:6: an intensity cannot be 'l00'"},
           {head + "0 90\n0\n0 0", "gives no light"},
           {"TILT=NONE\n1 -1 1 99999999 1", "a.ies:2: the number of vertical angles"}}) {
    EXPECT_THAT([&] { return photometry_in("a.ies", entry.first); }, is_refused_with(entry.second));
  }
  EXPECT_THAT([] { return photometry_in("a.ldt", "x\n1\n7\n"); },
              is_refused_with("a.ldt:3: the symmetry"));
}

TEST(LuminaireTable, TurnsAimsAndDims) {
  const Scratch scratch;
  std::ignore = scratch.file("a b.ies", ies_text(pattern_with(2), planes_between(0, 180)));
  const scene::PlacedLuminaires placed = scene::read_luminaires(
      scratch.file("t.csv",
                   "file,x,y,z,turn,aim x,aim y,aim z,dimming\na b.ies,0,3000,0\na "
                   "b.ies,0,0,0,90\na b.ies,0,0,0,,2,0,0,0.5\n"),
      {0, 1, 0}, {"mm", 0.001}, {});
  const auto candelas = [&](int lamp, scene::Vector32 way) {
    return placed.lamps.at(lamp).intensity.x * 1e-6 *
           placed.luminaires.share_towards(placed.lamps[lamp].mount, way);
  };
  EXPECT_NEAR(candelas(0, {0, -1, 0}), 400, 0.1);
  EXPECT_NEAR(candelas(0, {1, 0, 0}), 380, 0.1);
  EXPECT_NEAR(candelas(1, {0, 0, -1}), 380, 0.1) << "east has turned to north";
  EXPECT_NEAR(candelas(2, {1, 0, 0}), 200, 0.1);
  EXPECT_NEAR(candelas(2, {0, 1, 0}), 190, 0.1);
  EXPECT_THAT(
      [&] {
        return scene::read_luminaires(
            scratch.file("t.csv", "file,x,y,z,dimming\na b.ies,0,0,0,80\n"), {0, 1, 0}, {}, {});
      },
      is_refused_with("t.csv:2: dimming multiplies"));
}

TEST(LuminaireTable, AMisspeltColumnOrAnotherUnitIsNamed) {
  const Scratch scratch;
  std::ignore = scratch.file("a.ies", ies_text(pattern_with(2), planes_between(0, 180)));
  const auto warnings = [&](const std::string& table, const scene::Unit& unit) {
    return scene::read_luminaires(scratch.file("t.csv", table), {0, 1, 0}, unit,
                                  {{}, scene::Vector{4, 3, 5} / unit.metres})
        .warnings;
  };
  const auto one_with = [](const char* words) {
    return testing::ElementsAre(testing::HasSubstr(words));
  };
  const scene::Unit millimetres{"mm", 0.001};
  EXPECT_THAT(warnings("a.ies,2,2.5,2\n", {}), testing::IsEmpty());
  EXPECT_THAT(warnings("file,x,y,z\na.ies,2000,2500,2000\n", millimetres), testing::IsEmpty());
  EXPECT_THAT(warnings("file,x,y,z,diming\na.ies,2,2.5,2,0.5\n", {}), one_with("'diming'"));
  EXPECT_THAT(warnings("a.ies,2000,2500,2000\n", {}), one_with("far outside the scene"));
  EXPECT_THAT(warnings("a.ies,2,2.5,2\n", millimetres), one_with("of the origin"));
}

}  // namespace
}  // namespace tessarun::test
