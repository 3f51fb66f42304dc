#include "common/radiosity/gather/traced_scene.hpp"

#include "common/scene/sheets.hpp"

namespace tessarun::radiosity {
namespace {

// Ends the walk along a ray that skims a pane, where rounding could find it again and again.
constexpr int most_panes_on_a_ray = 64;

// Several rounding errors of a hit, and well under the shift of a face.
constexpr double overlap = 4e-7;

/// With each edge moved out by the overlap. A sliver's tips stop within the ray gap; its neighbours
/// cover for it.
scene::Corners32 grown(const Patch& patch) {
  const std::array corners{patch.corners[0].as<double>(), patch.corners[1].as<double>(),
                           patch.corners[2].as<double>()};
  const auto& [a, b, c] = corners;
  const Vector opposite{length(b - c), length(c - a), length(a - b)};
  const double perimeter = sum(opposite);
  if (perimeter == 0) return patch.corners;
  const Vector incentre = (a * opposite.x + b * opposite.y + c * opposite.z) / perimeter;
  const double growth = std::min(overlap * perimeter / (2 * patch.area), 2 * ray_gap / perimeter);
  scene::Corners32 moved;
  std::ranges::transform(corners, moved.begin(), [&](Vector corner) {
    return (corner + (corner - incentre) * growth).as<float>();
  });
  return moved;
}

std::vector<scene::Corners32> shifted_patches(const Problem& problem) {
  std::vector<scene::Corners32> triangles;
  triangles.reserve(problem.patches.size());
  for (std::uint32_t index = 0; index < problem.patches.size(); ++index) {
    const Patch& patch = problem.patches[index];
    const Vector32 shift = patch.normal * problem.shift_of(index);
    const auto [a, b, c] = grown(patch);
    triangles.push_back({a + shift, b + shift, c + shift});
  }
  return triangles;
}

/// The same from both sides, so that faces which lie in each other have their holes in common.
std::uint32_t key_of_plane(const Patch& patch) {
  const auto key = [&](Vector32 normal) {
    const auto whole = [](float value) { return static_cast<std::uint64_t>(std::lround(value)); };
    return KeyedRandom(whole(dot(normal, patch.corners[0]) / ray_gap),
                       {whole(normal.x * 256), whole(normal.y * 256), whole(normal.z * 256)})
        .next();
  };
  return static_cast<std::uint32_t>(key(patch.normal) + key(-patch.normal));
}

std::vector<scene::RayScene::Veil> veils_of(const Problem& problem) {
  std::vector<scene::RayScene::Veil> veils;
  const auto coverage = [&](const Patch& patch) {
    return problem.materials[patch.material].coverage;
  };
  if (std::ranges::all_of(problem.patches,
                          [&](const Patch& patch) { return coverage(patch) == 1; }))
    return veils;
  for (const Patch& patch : problem.patches) {
    veils.push_back({coverage(patch), key_of_plane(patch)});
  }
  return veils;
}

/// Far quicker than a query, and most rays in a room miss its windows.
bool misses(const scene::BasicBounds<float>& box, Vector32 origin, Vector32 direction, float end) {
  float start = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (direction[axis] == 0) continue;
    const auto [enters, leaves] = std::minmax({(box.low[axis] - origin[axis]) / direction[axis],
                                               (box.high[axis] - origin[axis]) / direction[axis]});
    start = std::max(start, enters);
    end = std::min(end, leaves);
  }
  return start > end;
}

}  // namespace

TracedScene::TracedScene(Problem problem, scene::RayScene::Build build)
    : problem_(std::move(problem)),
      opaque_(shifted_patches(problem_), problem_.isa, {}, build, veils_of(problem_)),
      panes_(scene::corners_of_all(problem_.panes), problem_.isa) {
  const Vector32 margin{ray_gap, ray_gap, ray_gap};
  for (const Pane& pane : problem_.panes) {
    for (const Vector32 corner : pane.corners) {
      around_panes_.include(corner - margin);
      around_panes_.include(corner + margin);
    }
  }
}

TracedScene::Passage TracedScene::passage(Vector32 origin, Vector32 direction, float end) const {
  Passage found;
  if (!has_panes() || misses(around_panes_, origin, direction, end)) return found;
  const float step = ray_gap / length(direction);

  float from = 0;
  for (int count = 0; count < most_panes_on_a_ray && from < end - step; ++count) {
    const auto hit = panes_.first_hit(origin, direction, from, end - step);
    if (!hit) break;
    if (count == 0) found = {found.share, hit->triangle, hit->distance};
    found.share = found.share * problem_.panes[hit->triangle].passed(unit(direction));
    from = hit->distance + step;
  }
  return found;
}

}  // namespace tessarun::radiosity
