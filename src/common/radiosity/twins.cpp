#include "common/radiosity/model.hpp"

#include <set>

#include "common/scene/sheets.hpp"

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

/// Finds the emitting patches at a point.
class EmitterIndex {
 public:
  explicit EmitterIndex(const Problem& problem) : problem_(problem) {
    std::vector<scene::Corners32> triangles;
    for (std::uint32_t patch = 0; patch < problem.patches.size(); ++patch) {
      if (!problem.emits(patch)) continue;
      emitters_.push_back(patch);
      triangles.push_back(problem.patches[patch].corners);
    }
    if (emitters_.size() > 1) nearby_.emplace(triangles, Isa::portable);
  }

  /// The emitters for which `test` holds.
  [[nodiscard]] std::vector<std::uint32_t> select(const auto& test) const {
    std::vector<std::uint32_t> selected;
    std::ranges::copy_if(emitters_, std::back_inserter(selected), test);
    return selected;
  }

  /// Visits the emitters in which `point` lies, and which face as `patch` does.
  void visit_at(Vector32 point, const Patch& patch, const auto& visit) const {
    if (!nearby_) return;
    nearby_->visit_near(point, face_shift, [&](std::uint32_t emitter) {
      const Patch& other = problem_.patches[emitters_[emitter]];
      if (dot(other.normal, patch.normal) > 0.99F && holds(other, point)) visit(emitters_[emitter]);
    });
  }

  [[nodiscard]] bool any_at(Vector32 point, const Patch& patch, const auto& test) const {
    bool found = false;
    visit_at(point, patch, [&](std::uint32_t emitter) { found |= test(emitter); });
    return found;
  }

 private:
  const Problem& problem_;
  std::vector<std::uint32_t> emitters_;
  std::optional<scene::RayScene> nearby_;
};

}  // namespace

std::vector<std::uint32_t> emitters_on_emitters(const Model& model) {
  const Problem& problem = model.problem;
  std::vector<double> material_areas(problem.materials.size());
  std::vector<double> glowing_areas(model.objects.size());
  for (std::uint32_t patch = 0; patch < problem.patches.size(); ++patch) {
    material_areas[problem.patches[patch].material] += problem.patches[patch].area;
    if (problem.emits(patch))
      glowing_areas[model.triangles[patch].object] += problem.patches[patch].area;
  }
  const auto extent = [&](std::uint32_t patch) {
    return std::pair(glowing_areas[model.triangles[patch].object],
                     material_areas[problem.patches[patch].material]);
  };
  const EmitterIndex emitters(problem);
  return emitters.select([&](std::uint32_t index) {
    const Patch& patch = problem.patches[index];
    return emitters.any_at(patch.centre(), patch, [&](std::uint32_t other) {
      return problem.material_of(other).emission != problem.material_of(index).emission &&
             extent(other) > extent(index);
    });
  });
}

std::vector<std::uint32_t> overlapping_emitters(const Problem& problem) {
  const EmitterIndex emitters(problem);
  const std::vector<std::uint32_t> low = emitters.select(
      [&](std::uint32_t index) { return problem.patches[index].layer == Layer::front; });
  std::vector<scene::Corners32> triangles;
  triangles.reserve(low.size());
  for (const std::uint32_t index : low) triangles.push_back(problem.patches[index].corners);
  const scene::Sheets sheets(triangles);
  if (sheets.all.size() < 2) return {};
  std::vector<std::uint32_t> sheet_of(problem.patches.size(), no_element);
  for (std::size_t at = 0; at < low.size(); ++at) sheet_of[low[at]] = sheets.of_triangle[at];

  std::set<std::pair<std::uint32_t, std::uint32_t>> overlaps;
  for (const std::uint32_t index : low) {
    const Patch& patch = problem.patches[index];
    const auto [a, b, c] = patch.corners;
    for (const Vector32 rim : {patch.centre(), a, b, c, (a + b) / 2, (b + c) / 2, (c + a) / 2}) {
      emitters.visit_at(rim + (patch.centre() - rim) / 50, patch, [&](std::uint32_t other) {
        if (sheet_of[other] != no_element && sheet_of[other] != sheet_of[index])
          overlaps.insert(std::minmax(sheet_of[index], sheet_of[other]));
      });
    }
  }
  std::vector<bool> is_raised(sheets.all.size());
  for (const auto& [earlier, later] : overlaps) {
    if (!is_raised[earlier]) is_raised[later] = true;
  }
  return emitters.select([&](std::uint32_t index) {
    return sheet_of[index] != no_element && is_raised[sheet_of[index]];
  });
}

std::vector<std::uint32_t> covered_emitters(const Model& model) {
  const Problem& problem = model.problem;
  // A corner itself lies in the neighbours that share it.
  const float inset = model.rules == scene::Rules::first ? 0 : 0.005F;
  const EmitterIndex emitters(problem);
  return emitters.select([&](std::uint32_t index) {
    const Patch& patch = problem.patches[index];
    const auto is_earlier = [&](std::uint32_t other) {
      return other < index && (problem.patches[other].layer == Layer::on_emitter) ==
                                  (patch.layer == Layer::on_emitter);
    };
    const auto [a, b, c] = patch.corners;
    return std::ranges::all_of(std::array{patch.centre(), a, b, c}, [&](Vector32 point) {
      return emitters.any_at(point + (patch.centre() - point) * inset, patch, is_earlier);
    });
  });
}

}  // namespace tessarun::radiosity
