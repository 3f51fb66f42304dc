#include <gmock/gmock.h>

#include "common/daylight/perez.hpp"
#include "support/daylight_files.hpp"
#include "support/scratch.hpp"

namespace tessarun::test {
namespace {

using daylight::degree;
using daylight::Vector;
using std::chrono::month;

daylight::Weather weather_in(const std::string& text) {
  return daylight::read_weather(Scratch().file("w.epw", text));
}

std::string steady_radiation(int /*day*/, int /*hour*/) { return "500,600,100"; }

// The example of NREL's report on its solar position algorithm (Reda and Andreas, 2004).
TEST(Daylight, TheSunStandsWhereNrelHasIt) {
  const Vector sun =
      daylight::sun_direction({39.742476, -105.1786, -7}, {month(10) / 17, 12 + 30.5 / 60});
  EXPECT_NEAR(std::acos(sun.z) / degree, 50.11, 0.2);
  EXPECT_NEAR(std::atan2(-sun.x, -sun.y) / degree + 180, 194.34, 0.1);
  EXPECT_GT(daylight::sun_direction({-34, 151, 10}, {month(6) / 21, 12}).y, 0.8)
      << "north of Sydney";
}

TEST(Daylight, NorthTurnsAnticlockwise) {
  EXPECT_EQ(scene::Compass::of({0, 1, 0}).north, (Vector{0, 0, -1}));
  EXPECT_LT(length(scene::Compass::of({0, 0, 1}, 90).north - Vector{-1, 0, 0}), 1e-12);
  EXPECT_LT(length(scene::Compass::of({0, 0, 1}, 90).east - Vector{0, 1, 0}), 1e-12);
}

// Its zenith is 9 / 7 as bright as the uniform sky that gives as much.
TEST(Daylight, TheOvercastSkyIsScaledAsMoonAndSpencerFound) {
  EXPECT_NEAR(daylight::overcast_sky.normalised(1).at(1, 1), 9.0 / 7, 1e-4);
}

TEST(WeatherFile, LeapYearsAndSeveralRecordsAnHourAreRead) {
  int turn = 0;
  const daylight::Weather weather = weather_in(
      epw_text([&](int /*day*/, int /*hour*/) { return ++turn % 2 == 0 ? "0,100,10" : "0,300,30"; },
               366, 2));
  ASSERT_EQ(weather.hours.size(), 8784U);
  const daylight::WeatherHour* const hour = weather.hour_with({month(2) / 29, 13.1});
  ASSERT_EQ(hour, &weather.hours[59 * 24 + 13]);
  EXPECT_EQ(std::tuple(hour->middle.hours, hour->direct_normal, hour->diffuse_horizontal,
                       hour->dew_point),
            std::tuple(13.5, 200, 20, 5));
  EXPECT_EQ(
      std::tuple(weather.name, weather.place.latitude, weather.place.longitude, weather.place.zone),
      std::tuple("Testville", 40, 15, 1));
}

TEST(WeatherFile, AMissingValueFollowsFromTheOtherTwoOrTheHourIsMarked) {
  const std::array<std::string, 3> days{"500,9999,100", "500,600,9999", "9999,9999,9999"};
  const daylight::Weather weather =
      weather_in(epw_text([&](int day, int /*hour*/) { return days.at(day); }, 3));
  // At 11:30 on the first of January, the sun is 26.5 degrees high there.
  EXPECT_NEAR(weather.hours[11].direct_normal, 400 / std::sin(26.5 * degree), 8);
  EXPECT_NEAR(weather.hours[24 + 11].diffuse_horizontal, 500 - 600 * std::sin(26.5 * degree), 4);
  EXPECT_TRUE(weather.hours[48 + 11].is_missing);
  EXPECT_FALSE(weather.hours[48].is_missing) << "it is night";
  EXPECT_EQ(weather.hours[48].diffuse_horizontal, 0);
}

TEST(WeatherFile, ZerosBesideABrightGlobalRadiationAreMissingValues) {
  const daylight::Weather weather =
      weather_in(epw_text([](int day, int /*hour*/) { return day == 0 ? "500,0,0" : "3,0,0"; }, 2));
  EXPECT_TRUE(weather.hours[11].is_missing);
  EXPECT_FALSE(weather.hours[24 + 11].is_missing);
}

TEST(WeatherFile, APlaceWhoseNoonDoesNotFitTheRadiationIsRefused) {
  const std::string good = epw_text(
      [](int /*day*/, int hour) { return hour > 7 && hour <= 17 ? "500,600,100" : "0,0,0"; }, 31);
  const auto placed = [&](std::string_view longitude_and_zone) {
    return weather_in(std::string(good).replace(good.find(",15,1,") + 1, 4, longitude_and_zone));
  };
  EXPECT_EQ(placed("15,2").hours.size(), 31U * 24);
  EXPECT_EQ(placed("-172,13").hours.size(), 31U * 24) << "Samoa, across the date line";
  EXPECT_THAT([&] { return placed("-105,7"); }, is_refused_with("peaks 10.0 hours away"));
  EXPECT_THAT([&] { return placed("-105,0"); }, is_refused_with("peaks 7.0 hours away"));
}

TEST(WeatherFile, DamageIsRefusedWithItsLineAndCause) {
  const std::string good = epw_text(steady_radiation, 2);
  const auto changed = [&](std::string_view from, std::string_view to) {
    return std::string(good).replace(good.find(from), from.size(), to);
  };
  for (const auto& entry : std::map<std::string, std::string>{
           {changed("LOCATION", "PLACE"), "w.epw:1: an EPW file starts with LOCATION"},
           {changed(",40,", ",140,"), "w.epw:1: field 7, the latitude"},
           {changed("500,600", "500,6o0"),
            "w.epw:4: field 15, the direct normal radiation, cannot be '6o0'"},
           {changed("500,600", "500,6000"), "from 0 to 2000"},
           {changed("1999,1,1,5,", "1999,1,1,6,"), "w.epw:8: this hour does not follow"},
           {changed("1999,1,1,1,", "1999,2,30,1,"), "no such day"},
           {good.substr(0, good.size() - 30), "w.epw:51: a record has 16 fields"},
           {good.substr(0, good.rfind("1999")), "cut short"},
           {"", "no hourly records"}}) {
    EXPECT_THAT([&] { return weather_in(entry.first); }, is_refused_with(entry.second));
  }
}

}  // namespace
}  // namespace tessarun::test
