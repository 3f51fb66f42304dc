#include "common/scene/finishes.hpp"

#include <fmt/core.h>

#include <set>

#include "common/text/errors.hpp"
#include "common/text/text.hpp"

namespace tessarun::scene {
namespace {

void require_materials(const std::map<std::string, Rgb>& values, std::string_view flag,
                       const Scene& scene) {
  std::set<std::string> names;
  for (const std::string& name : scene.surface_names) names.insert(printable(name));
  names.erase("");
  for (const auto& [name, value] : values) {
    if (!names.contains(name))
      throw InputError(fmt::format("{} names {}, but the materials are {}", flag, quoted_word(name),
                                   some_of({names.begin(), names.end()})));
  }
}

}  // namespace

void apply(const Finishes& finishes, Scene& scene) {
  if (finishes.reflectances.empty() && finishes.transmittances.empty()) return;
  require_materials(finishes.reflectances, "--reflectance", scene);
  require_materials(finishes.transmittances, "--transmittance", scene);
  // Pieces of textured faces may share a material between surfaces, so each pair gets a copy.
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> copies;
  for (Triangle& face : scene.triangles) {
    const std::uint32_t surface =
        face.mapping == no_mapping ? face.material : scene.mappings[face.mapping].surface;
    const std::string name = printable(scene.surface_names.at(surface));
    const auto reflectance = finishes.reflectances.find(name);
    const auto transmittance = finishes.transmittances.find(name);
    const bool is_glass = transmittance != finishes.transmittances.end();
    if (!is_glass && reflectance == finishes.reflectances.end()) continue;
    const auto [copy, is_new] =
        copies.try_emplace({surface, face.material}, scene.materials.size());
    if (is_new) {
      Material material = scene.materials[face.material];
      if (is_glass) {
        material = {.coverage = 0,
                    .glazing = 1,
                    .transmittance = transmittance->second,
                    .bounds_solid = material.bounds_solid};
      } else {
        material.reflectance = reflectance->second;
      }
      scene.materials.push_back(material);
    }
    face.material = copy->second;
    face.mapping = no_mapping;
  }
}

void switch_off_lights(Scene& scene) {
  scene.lamps.clear();
  scene.suns.clear();
  // A panel that lies in a ceiling is in front of it only while it shines, so it is moved there.
  Bounds bounds;
  for (const Triangle& face : scene.triangles) bounds.include(face.corners[0]);
  const double lift = std::min(5e-5 * bounds.diagonal(), 0.001 / scene.unit_metres);
  for (Triangle& face : scene.triangles) {
    if (largest(scene.materials[face.material].emission) == 0) continue;
    const Vector offset = unit(face.span()) * lift;
    for (Vector& corner : face.corners) corner += offset;
  }
  for (Material& material : scene.materials) material.emission = {};
  for (Surface& surface : scene.surfaces) surface.emission = {};
}

}  // namespace tessarun::scene
