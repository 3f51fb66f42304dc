#include "support/daylight_files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <chrono>
#include <numbers>

namespace tessarun::test {
namespace {

std::string table_of(const Candelas& candelas, const std::vector<int>& planes, double factor,
                     std::string_view after) {
  constexpr double radians = std::numbers::pi / 180;
  std::string text;
  for (const int plane : planes) {
    for (int down = 0; down <= 180; down += 5)
      text += fmt::format("{:.4f}{}", factor * candelas(down * radians, plane * radians), after);
  }
  return text;
}

std::vector<int> vertical_angles() {
  std::vector<int> angles;
  for (int down = 0; down <= 180; down += 5) angles.push_back(down);
  return angles;
}

}  // namespace

std::string epw_text(const Radiation& radiation, int days, int records_an_hour) {
  std::string text = fmt::format(
      "LOCATION,Testville,-,-,made up,0,40,15,1,0\r\nCOMMENTS 1,\"a, b\"\r\nDATA "
      "PERIODS,1,{},Data,Sunday,1/1,12/31\r\n",
      records_an_hour);
  const std::chrono::sys_days first = std::chrono::year(days == 366 ? 2020 : 2021) / 1 / 1;
  for (int day = 0; day < days; ++day) {
    const std::chrono::year_month_day date = first + std::chrono::days(day);
    for (int record = 0; record < 24 * records_an_hour; ++record) {
      const int hour = record / records_an_hour + 1;
      text +=
          fmt::format("1999,{},{},{},{},?,10,5,50,101325,0,0,300,{},999999\r\n",
                      static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()), hour,
                      60 * (record % records_an_hour + 1) / records_an_hour, radiation(day, hour));
    }
  }
  return text;
}

std::string ies_text(const Candelas& candelas, const std::vector<int>& planes, double side) {
  return fmt::format(
      "IESNA:LM-63-2002\r\n[TEST] made up\r\nTILT=NONE\r\n1 -1 4 37 {0} 1 2 {1} {1} 0\r\n0.5 1 "
      "20\r\n{2}\r\n{3}\r\n{4}\r\n",
      planes.size(), side, fmt::join(vertical_angles(), " "), fmt::join(planes, " "),
      table_of(candelas, planes, 0.5, " "));
}

std::string eulumdat_text(const Candelas& candelas, int symmetry) {
  const std::array listed{planes_between(0, 345), planes_between(0, 0), planes_between(0, 180),
                          planes_between(270, 450), planes_between(0, 90)};
  return fmt::format(
      "made "
      "up\n1\n{}\n24\n15\n37\n5\n\nname\n\n\n\n1250\n350\n50\n1200\n300\n0\n0\n0\n0\n100\n80\n1,"
      "0\n0\n1\n2\nLED\n2000\n4000K\n80\n20\n"
      "0\n0\n0\n0\n0\n0\n0\n0\n0\n0\n{}\n{}\n{}",
      symmetry, fmt::join(listed[0], "\n"), fmt::join(vertical_angles(), "\n"),
      table_of(candelas, listed.at(symmetry), 0.5, "\n"));
}

std::vector<int> planes_between(int first, int last) {
  std::vector<int> planes;
  for (int plane = first; plane <= last; plane += 15) planes.push_back(plane);
  return planes;
}

}  // namespace tessarun::test
