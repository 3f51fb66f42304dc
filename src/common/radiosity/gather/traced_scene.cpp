#include "common/radiosity/gather/traced_scene.hpp"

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
  for (const Patch& patch : problem.patches) {
    const bool emits = sum(problem.materials[patch.material].emission) > 0;
    const Vector32 shift = patch.normal * (emits ? 2 * face_shift : face_shift);
    const auto [a, b, c] = grown(patch);
    triangles.push_back({a + shift, b + shift, c + shift});
  }
  return triangles;
}

std::vector<scene::Corners32> corners_of(const std::vector<Pane>& panes) {
  std::vector<scene::Corners32> triangles(panes.size());
  std::ranges::transform(panes, triangles.begin(), &Pane::corners);
  return triangles;
}

}  // namespace

TracedScene::TracedScene(Problem problem)
    : problem_(std::move(problem)),
      opaque_(shifted_patches(problem_), problem_.isa, {}, scene::RayScene::Build::quick),
      panes_(corners_of(problem_.panes), problem_.isa) {}

float TracedScene::transmittance(Vector32 origin, Vector32 direction, float end) const {
  if (!has_panes()) return 1;
  const float step = ray_gap / length(direction);
  float share = 1;
  float from = 0;
  for (int count = 0; count < most_panes_on_a_ray && from < end - step; ++count) {
    const auto hit = panes_.first_hit(origin, direction, from, end - step);
    if (!hit) break;
    share *= problem_.panes[hit->triangle].transmittance;
    from = hit->distance + step;
  }
  return share;
}

}  // namespace tessarun::radiosity
