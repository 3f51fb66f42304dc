#include "common/radiosity/model.hpp"

#include <fmt/format.h>

#include "common/base/errors.hpp"
#include "common/base/text.hpp"

namespace tessarun::radiosity {
namespace {

constexpr std::size_t most_names_in_a_message = 12;
// Smaller faces cannot matter, and would vanish from single precision.
constexpr double smallest_area = 1e-24;

void exclude(scene::Scene& scene, const std::vector<std::string>& names) {
  std::vector<bool> is_excluded(scene.objects.size());
  for (const std::string& name : names) {
    const auto found = std::ranges::find(scene.objects, name);
    if (found == scene.objects.end()) {
      std::vector<std::string> known;
      for (const std::string& object : scene.objects) {
        if (known.size() < most_names_in_a_message) known.push_back(quoted_word(object));
      }
      throw InputError(fmt::format("--exclude names {}, but the objects are {}{}",
                                   quoted_word(name), fmt::join(known, ", "),
                                   known.size() < scene.objects.size() ? " and more" : ""));
    }
    is_excluded[found - scene.objects.begin()] = true;
  }
  std::erase_if(scene.triangles,
                [&](const auto& triangle) { return is_excluded[triangle.object]; });
}

std::array<Vector32, 3> in_single_precision(const std::array<Vector, 3>& corners) {
  return {corners[0].as<float>(), corners[1].as<float>(), corners[2].as<float>()};
}

bool has_light(const Problem& problem) {
  const auto emits = [&](const Patch& patch) {
    return sum(problem.materials[patch.material].emission) > 0;
  };
  return sum(problem.sky) > 0 || !problem.lamps.empty() || !problem.suns.empty() ||
         std::ranges::any_of(problem.patches, emits);
}

}  // namespace

Model::Model(scene::Scene scene, const Staging& staging) {
  exclude(scene, staging.excluded);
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
    for (int side = 0; side < (staging.two_sided ? 2 : 1); ++side) {
      triangles.push_back(triangle);
      problem.patches.push_back({in_single_precision(triangle.corners),
                                 unit(triangle.span()).as<float>(), static_cast<float>(area),
                                 triangle.material});
      object_areas[triangle.object] += area;
      std::swap(triangle.corners[1], triangle.corners[2]);
    }
  }
  if (triangles.empty()) throw InputError("no opaque face is left to light");

  problem.materials = std::move(scene.materials);
  for (const scene::Lamp& lamp : scene.lamps) {
    if (sum(lamp.intensity) == 0) continue;
    problem.lamps.push_back({to_unit_space(lamp.position).as<float>(), lamp.axis.as<float>(),
                             (lamp.intensity.as<double>() / (scale * scale)).as<float>(),
                             lamp.inner_cosine, lamp.outer_cosine});
  }
  scene.suns.insert(scene.suns.end(), staging.suns.begin(), staging.suns.end());
  for (const auto& [direction, irradiance] : scene.suns) {
    if (sum(irradiance) > 0) problem.suns.push_back({direction.as<float>(), irradiance});
  }
  problem.sky = staging.sky;
  problem.up = staging.up.as<float>();
  if (!has_light(problem)) {
    throw InputError(
        "the scene has no light; give a material an emission (`Ke` in the MTL file), or add "
        "--sky 10000 or --sun");
  }
}

}  // namespace tessarun::radiosity
