// Three signs tell which way is up. Floors, ceilings and the ground make more level area than the
// walls of any one direction do, a building is lower than it is wide, and furniture stands at one
// level near the bottom. A corridor or a staircase fools any one of them, so two must agree.

#include "common/radiosity/upright.hpp"

#include "common/scene/sheets.hpp"

namespace tessarun::radiosity {
namespace {

using Box = scene::BasicBounds<float>;

double area_across(const Problem& problem, int axis) {
  double area = 0;
  for (const Patch& patch : problem.patches)
    area += std::abs(patch.normal[axis]) > 0.99F ? patch.area : 0;
  return area;
}

/// The most sheets whose lowest points share a level near the bottom. Walls and floors do not
/// count.
std::ptrdiff_t standing_on(std::span<const Box> sheets, const Box& whole, int axis) {
  const float height = whole.high[axis] - whole.low[axis];
  std::vector<float> levels;
  for (const auto& sheet : sheets) {
    const float own_height = sheet.high[axis] - sheet.low[axis];
    if (own_height > 0.08F * height && own_height < 0.8F * height &&
        sheet.low[axis] < whole.low[axis] + 0.15F * height)
      levels.push_back(sheet.low[axis]);
  }
  std::ranges::sort(levels);
  std::ptrdiff_t most = 0;
  for (auto level = levels.begin(); level != levels.end(); ++level)
    most = std::max(most, std::ranges::upper_bound(levels, *level + 0.003F * height) - level);
  return most;
}

}  // namespace

std::optional<int> other_up_axis(const Problem& problem) {
  if (problem.up.x != 0) return std::nullopt;
  const int given = problem.up.y != 0 ? 1 : 2;
  const int other = 3 - given;
  const double level_area = area_across(problem, other);
  const double wall_area = area_across(problem, given);
  if (wall_area == 0 || level_area <= wall_area) return std::nullopt;

  const scene::Sheets sheets(scene::corners_of_all(problem.patches));
  std::vector<Box> boxes(sheets.all.size());
  Box whole;
  for (std::size_t patch = 0; patch < problem.patches.size(); ++patch) {
    for (const Vector32 corner : problem.patches[patch].corners) {
      boxes[sheets.of_triangle[patch]].include(corner);
      whole.include(corner);
    }
  }
  const Vector32 size = whole.high - whole.low;
  const auto [narrower, wider] = std::minmax({size[given], size.x});
  const bool is_level = level_area > 1.25 * std::max(wall_area, area_across(problem, 0));
  const bool is_low = 1.6F * size[other] < narrower && wider < 2.5F * narrower;
  const bool stands = standing_on(boxes, whole, other) > 3 * standing_on(boxes, whole, given) + 1;
  const std::array signs{is_level, is_low, stands};
  return std::ranges::count(signs, true) >= 2 ? std::optional(other) : std::nullopt;
}

}  // namespace tessarun::radiosity
