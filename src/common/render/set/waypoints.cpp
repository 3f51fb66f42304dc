#include <fmt/core.h>

#include "common/base/errors.hpp"
#include "common/base/files.hpp"
#include "common/base/text.hpp"
#include "common/base/word_lines.hpp"
#include "common/render/set/paths.hpp"

namespace tessarun::render {
namespace {

constexpr std::size_t largest_file_bytes = std::size_t{64} << 20;
constexpr std::size_t columns = 7;
constexpr double largest_number = 1e15;

/// A row of names. Columns go by their order, so one that puts the time elsewhere is refused.
bool is_heading(const WordLine& line, const std::filesystem::path& path) {
  if (std::ranges::any_of(line.words,
                          [](std::string_view word) { return parse_number(word).has_value(); }))
    return false;
  const std::string first = lower_case(line.words.front());
  const auto is_of_target = [](std::string_view word) {
    const std::string name = lower_case(word);
    return name == "tx" || name.starts_with("target") || name.starts_with("look");
  };
  if (line.words.size() > 1 && is_of_target(line.words[1])) {
    throw InputError(path, line.number, "the camera's x y z must come before its target's");
  }
  if (first == "t" || first.starts_with("time") || first.starts_with("sec")) return true;
  throw InputError(path, line.number,
                   fmt::format("only a heading may come before the numbers, and the first column "
                               "must be the time, but this line starts with {}",
                               quoted_word(first)));
}

Waypoints::Point point_on(const WordLine& line, const std::filesystem::path& path) {
  if (line.words.size() != columns) {
    throw InputError(path, line.number,
                     fmt::format("a row is seven numbers, with points for decimals: the time, the "
                                 "camera's x y z and its target's x y z; this one has {}",
                                 line.words.size()));
  }
  std::array<double, columns> numbers{};
  for (std::size_t column = 0; column < columns; ++column) {
    const std::optional<double> number = parse_number(line.words[column]);
    if (!number || std::abs(*number) > largest_number) {
      throw InputError(path, line.number,
                       quoted_word(line.words[column]) + " is not a number below 1e15");
    }
    numbers[column] = *number;
  }
  const Waypoints::Point point{
      numbers[0], {numbers[1], numbers[2], numbers[3]}, {numbers[4], numbers[5], numbers[6]}};
  if (point.position == point.target)
    throw InputError(path, line.number, "the camera stands on its target");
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

Waypoints read_waypoints(const std::filesystem::path& path) {
  const Bytes text = read_file(path, largest_file_bytes);
  Waypoints waypoints;
  std::vector<Waypoints::Point>& points = waypoints.points;
  for (const WordLine& line : split_into_word_lines(text, path)) {
    if (points.empty() && is_heading(line, path)) continue;
    const Waypoints::Point point = point_on(line, path);
    if (!points.empty() && point.time < points.back().time) {
      throw InputError(path, line.number, "the time goes back; sort the rows by time");
    }
    points.push_back(point);
  }
  if (points.empty())
    throw InputError(
        path, "there is no row; give each as time, x y z of the camera, x y z of its target");
  return waypoints;
}

}  // namespace tessarun::render
