#include "common/radiosity/unit_space.hpp"

#include <fmt/core.h>

#include "common/text/errors.hpp"
#include "common/text/text.hpp"

namespace tessarun::radiosity {
namespace {

/// Where most faces lie.
struct Core {
  Vector middle;
  double radius = 0;

  explicit Core(std::span<const scene::Triangle> faces) {
    std::vector<double> values(faces.size());
    const auto quantile = [&](double share, auto value_of) {
      std::ranges::transform(faces, values.begin(), value_of);
      const auto place =
          values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size()));
      std::ranges::nth_element(values, place);
      return *place;
    };
    const auto median = [&](int axis) {
      return quantile(0.5, [&](const auto& face) { return face.corners[0][axis]; });
    };
    middle = {median(0), median(1), median(2)};
    radius = quantile(0.8, [this](const auto& face) { return reach_of(face); });
  }

  [[nodiscard]] double reach_of(const scene::Triangle& face) const {
    return std::max({length(face.corners[0] - middle), length(face.corners[1] - middle),
                     length(face.corners[2] - middle)});
  }
};

/// Whether what lies well outside the core is level and gives no light. Walls and lamps there would
/// need the finer distinctions of unit space, too.
bool is_ground_around(const Core& core, const scene::Scene& scene, Vector up) {
  double area = 0;
  double level_area = 0;
  for (const scene::Triangle& face : scene.triangles) {
    if (core.reach_of(face) < 8 * core.radius) continue;
    if (sum(scene.materials[face.material].emission) > 0) return false;
    area += length(face.span());
    level_area += std::abs(dot(face.span(), up));
  }
  return level_area > 0.95 * area;
}

}  // namespace

void fit_unit_space(Model& model, const scene::Scene& scene, Vector up) {
  scene::Bounds bounds;
  for (const scene::Triangle& face : scene.triangles) {
    for (const Vector& corner : face.corners) bounds.include(corner);
  }
  model.centre = bounds.centre();
  model.scale = std::exp2(std::ceil(std::log2(bounds.diagonal())));
  if (scene.triangles.empty() || model.rules == scene::Rules::first) return;
  const Core core(scene.triangles);
  const double closer = std::exp2(std::floor(std::log2(model.scale / 16 / core.radius)));
  if (closer < 2 || !is_ground_around(core, scene, up)) return;
  model.centre = core.middle;
  model.scale /= std::min(closer, farthest_face);
}

void check_spread(Model& model) {
  const Core core(model.triangles);
  const double radius = core.radius;
  const auto reach = [&](const scene::Triangle& face) { return core.reach_of(face); };
  if (radius > 100 * ray_gap) return;
  const std::string message = fmt::format(
      "most faces lie within {:.3g} of one point, but {} reaches so far that details under {:.2g} "
      "are lost; crop it, or leave it out with --exclude",
      radius * model.scale,
      some_of({model.objects[std::ranges::max(model.triangles, {}, reach).object]}),
      2 * ray_gap * model.scale);
  if (radius < 10 * ray_gap) throw InputError(message);
  model.warnings.push_back(message);
}

}  // namespace tessarun::radiosity
