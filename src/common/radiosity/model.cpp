#include "common/radiosity/model.hpp"

#include <fmt/format.h>

#include "common/scene/scene.hpp"
#include "common/text/errors.hpp"
#include "common/text/text.hpp"

namespace tessarun::radiosity {
namespace {

// Smaller faces cannot matter, and would vanish from single precision.
constexpr double smallest_area = 1e-24;
// Variances are squares in single precision.
constexpr float brightest_light = 1e15F;

std::array<Vector32, 3> in_single_precision(const std::array<Vector, 3>& corners) {
  return {corners[0].as<float>(), corners[1].as<float>(), corners[2].as<float>()};
}

void check_light(const Problem& problem) {
  float most = largest(problem.sky);
  for (const Patch& patch : problem.patches)
    most = std::max(most, largest(problem.materials[patch.material].emission));
  for (const Lamp& lamp : problem.lamps) most = std::max(most, largest(lamp.intensity));
  for (const Sun& sun : problem.suns) most = std::max(most, largest(sun.irradiance));
  if (most == 0) {
    throw InputError(
        "the scene has no light; give a material an emission (`Ke` in the MTL file), or add "
        "--sky 10000 or --sun");
  }
  if (most > brightest_light)
    throw InputError("a light gives over 1e15 lux; scale all the lights down");
}

/// Rays keep a gap from faces that is a share of the whole scene's size, so one stray face far away
/// can make the gap larger than the building.
void check_spread(Model& model) {
  std::vector<double> values(model.triangles.size());
  const auto quantile = [&](double share, auto value_of) {
    std::ranges::transform(model.triangles, values.begin(), value_of);
    const auto place =
        values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size()));
    std::ranges::nth_element(values, place);
    return *place;
  };
  const auto median = [&](int axis) {
    return quantile(0.5, [&](const auto& face) { return face.corners[0][axis]; });
  };
  const Vector middle{median(0), median(1), median(2)};
  const auto reach = [&](const scene::Triangle& face) {
    return std::max({length(face.corners[0] - middle), length(face.corners[1] - middle),
                     length(face.corners[2] - middle)});
  };
  const double radius = quantile(0.8, reach);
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

void darken_twins(Model& model) {
  Problem& problem = model.problem;
  std::vector<std::string> names;
  for (const std::uint32_t patch : covered_emitters(problem)) {
    problem.materials.push_back({problem.material_of(patch).reflectance});
    problem.patches[patch].material = model.triangles[patch].material =
        static_cast<std::uint32_t>(problem.materials.size() - 1);
    const std::string& name = model.objects[model.triangles[patch].object];
    if (names.empty() || names.back() != name) names.push_back(name);
  }
  if (!names.empty())
    model.warnings.push_back("emitting faces that lie in others shine only once, in " +
                             some_of(names));
}

}  // namespace

Model::Model(scene::Scene scene, const LightingOptions& lighting) {
  exclude(scene, lighting.excluded);
  std::ranges::stable_sort(scene.triangles, {}, &scene::Triangle::object);
  objects = std::move(scene.objects);
  object_areas.resize(objects.size());

  scene::Bounds bounds;
  for (const scene::Triangle& triangle : scene.triangles) {
    for (const Vector& corner : triangle.corners) bounds.include(corner);
  }
  centre = bounds.centre();
  scale = std::exp2(std::ceil(std::log2(bounds.diagonal())));

  for (scene::Triangle triangle : scene.triangles) {
    for (Vector& corner : triangle.corners) corner = to_unit_space(corner);
    const double area = length(triangle.span()) / 2;
    if (area < smallest_area) continue;
    if (const float share = scene.materials[triangle.material].transmittance; share > 0) {
      problem.panes.push_back({in_single_precision(triangle.corners), share});
      continue;
    }
    for (int side = 0; side < (lighting.two_sided ? 2 : 1); ++side) {
      triangles.push_back(triangle);
      problem.patches.push_back({.corners = in_single_precision(triangle.corners),
                                 .normal = unit(triangle.span()).as<float>(),
                                 .area = static_cast<float>(area),
                                 .material = triangle.material});
      object_areas[triangle.object] += area;
      std::swap(triangle.corners[1], triangle.corners[2]);
    }
  }
  if (triangles.empty()) throw InputError("no opaque face is left to light");

  problem.materials = std::move(scene.materials);
  for (const scene::Lamp& lamp : scene.lamps) {
    if (sum(lamp.intensity) == 0) continue;
    problem.lamps.push_back(
        {.position = to_unit_space(lamp.position).as<float>(),
         .axis = lamp.axis.as<float>(),
         .intensity = (lamp.intensity.as<double>() / (scale * scale)).as<float>(),
         .inner_cosine = lamp.inner_cosine,
         .outer_cosine = lamp.outer_cosine});
  }
  scene.suns.insert(scene.suns.end(), lighting.suns.begin(), lighting.suns.end());
  for (const auto& [direction, irradiance] : scene.suns) {
    if (sum(irradiance) > 0) problem.suns.push_back({direction.as<float>(), irradiance});
  }
  problem.sky = lighting.sky;
  problem.up = lighting.up.as<float>();
  check_light(problem);
  check_spread(*this);
  darken_twins(*this);
}

}  // namespace tessarun::radiosity
