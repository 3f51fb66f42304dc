#include "common/io/files.hpp"
#include "common/render/sequence/paths.hpp"
#include "common/text/errors.hpp"
#include "common/text/table.hpp"

namespace tessarun::render {
namespace {

constexpr std::size_t largest_file_bytes = std::size_t{64} << 20;
constexpr double largest_number = 1e15;

Waypoints::Point point_on(const Table& table, const Table::Row& row) {
  const auto number = [&](std::string_view column) {
    const double value = table.number(row, column);
    if (std::abs(value) > largest_number)
      table.refuse(row, std::string(column) + " is not below 1e15");
    return value;
  };
  const Waypoints::Point point{number("time"),
                               {number("x"), number("y"), number("z")},
                               {number("tx"), number("ty"), number("tz")}};
  if (point.position == point.target) table.refuse(row, "the camera stands on its target");
  return point;
}

}  // namespace

Waypoints::Point Waypoints::at(double time) const {
  const auto next = std::ranges::upper_bound(points, time, {}, &Point::time);
  if (next == points.begin()) return points.front();
  const Point& last = *(next - 1);
  if (next == points.end()) return last;
  const double share = (time - last.time) / (next->time - last.time);
  return {time, last.position + (next->position - last.position) * share,
          last.target + (next->target - last.target) * share};
}

Waypoints read_waypoints(const std::filesystem::path& path, std::string_view unit) {
  const Table table(read_file(path, largest_file_bytes), path,
                    {{"time", "t", "sec", "seconds", "times", "timeseconds"},
                     {"x", "px", "posx", "positionx", "camx", "camerax", "eyex"},
                     {"y", "py", "posy", "positiony", "camy", "cameray", "eyey"},
                     {"z", "pz", "posz", "positionz", "camz", "cameraz", "eyez"},
                     {"tx", "targetx", "lookx", "lookatx"},
                     {"ty", "targety", "looky", "lookaty"},
                     {"tz", "targetz", "lookz", "lookatz"}});
  table.require_unit("s", {"time"});
  table.require_unit(unit, {"x", "y", "z", "tx", "ty", "tz"});
  Waypoints waypoints;
  std::vector<Waypoints::Point>& points = waypoints.points;
  for (const Table::Row& row : table.rows()) {
    const Waypoints::Point point = point_on(table, row);
    if (!points.empty() && point.time < points.back().time)
      table.refuse(row, "the time goes back; sort the rows by time");
    points.push_back(point);
  }
  if (points.empty())
    throw InputError(
        path, "there is no row; give each as time, x y z of the camera, x y z of its target");
  return waypoints;
}

}  // namespace tessarun::render
