#include "common/radiosity/model.hpp"

#include "common/scene/ray_scene.hpp"

namespace tessarun::radiosity {
namespace {

bool holds(const Patch& patch, Vector32 point) {
  for (int edge = 0; edge < 3; ++edge) {
    const Vector32 inward =
        unit(cross(patch.normal, patch.corners[(edge + 1) % 3] - patch.corners[edge]));
    if (!(dot(point - patch.corners[edge], inward) > -face_shift / 4)) return false;
  }
  return std::abs(dot(point - patch.corners[0], patch.normal)) < face_shift;
}

}  // namespace

std::vector<std::uint32_t> covered_emitters(const Problem& problem) {
  std::vector<std::uint32_t> emitters;
  std::vector<scene::Corners32> triangles;
  for (std::uint32_t patch = 0; patch < problem.patches.size(); ++patch) {
    if (sum(problem.material_of(patch).emission) == 0) continue;
    emitters.push_back(patch);
    triangles.push_back(problem.patches[patch].corners);
  }
  std::vector<std::uint32_t> covered;
  if (emitters.size() < 2) return covered;
  const scene::RayScene nearby(triangles, Isa::portable);
  for (const std::uint32_t index : emitters) {
    const Patch& patch = problem.patches[index];
    const auto is_covered = [&](Vector32 point) {
      bool found = false;
      nearby.visit_near(point, face_shift, [&](std::uint32_t emitter) {
        const Patch& other = problem.patches[emitters[emitter]];
        found |= emitters[emitter] < index && dot(other.normal, patch.normal) > 0.99F &&
                 holds(other, point);
      });
      return found;
    };
    const auto [a, b, c] = patch.corners;
    if (std::ranges::all_of(std::array{(a + b + c) / 3, a, b, c}, is_covered))
      covered.push_back(index);
  }
  return covered;
}

}  // namespace tessarun::radiosity
