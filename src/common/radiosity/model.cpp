#include "common/radiosity/model.hpp"

#include <fmt/format.h>

#include <map>
#include <utility>

#include "common/radiosity/lit_backs.hpp"
#include "common/radiosity/unit_space.hpp"
#include "common/radiosity/upright.hpp"
#include "common/scene/glass.hpp"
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

/// After the suns.
void add_sky(Problem& problem, const LightingOptions& lighting) {
  problem.sky = lighting.sky;
  problem.sky_shape = lighting.sky_shape;
  problem.sky_sun = lighting.sky_sun.as<float>();
  Rgb level = lighting.sky;
  for (const Sun& sun : problem.suns)
    level += sun.irradiance * std::max(dot(sun.direction, problem.up), 0.0F);
  problem.ground = level * lighting.ground;
}

void check_up(Model& model) {
  if (const std::optional<int> axis = other_up_axis(model.problem)) {
    model.warnings.push_back(fmt::format(
        "the model seems to stand with {0} up, but the daylight takes {1} for up; if so, give --up "
        "{0}, and the sun in those axes",
        "xyz"[*axis], "xyz"[3 - *axis]));
  }
}

/// In a furnished room most contacts lie among the small faces of the furniture, where cuts would
/// multiply the mesh and move no light that can be seen. So a large scene's finer faces are left
/// whole, as long as they are small against a leaf of the default quality.
float finest_detail_of(const Problem& problem) {
  constexpr std::size_t faces_always_cut = 10'000;
  constexpr double leaves_by_default = 5000;
  if (problem.patches.size() <= faces_always_cut) return 0;
  std::vector<float> edges;
  double area = 0;
  for (const Patch& patch : problem.patches) {
    edges.push_back(patch.longest_edge());
    area += patch.area;
  }
  const auto place =
      edges.begin() + static_cast<std::ptrdiff_t>(std::max(faces_always_cut, edges.size() / 8));
  std::ranges::nth_element(edges, place, std::greater());
  return std::min(*place, static_cast<float>(std::sqrt(area / leaves_by_default) / 4));
}

/// Makes each changed copy of a material once.
class Variants {
 public:
  Variants(Problem& problem, void (*change)(scene::Material&))
      : materials_(problem.materials), change_(change) {}

  std::uint32_t of(std::uint32_t material) {
    const auto [entry, is_new] = made_.try_emplace(material, materials_.size());
    if (is_new) change_(materials_.emplace_back(materials_[material]));
    return entry->second;
  }

 private:
  std::vector<scene::Material>& materials_;
  void (*change_)(scene::Material&);
  std::map<std::uint32_t, std::uint32_t> made_;
};

void add_patch(Model& model, const scene::Triangle& triangle, Layer layer = Layer::front) {
  const double area = length(triangle.span()) / 2;
  model.triangles.push_back(triangle);
  model.problem.patches.push_back({.corners = in_single_precision(triangle.corners),
                                   .normal = unit(triangle.span()).as<float>(),
                                   .area = static_cast<float>(area),
                                   .material = triangle.material,
                                   .layer = layer});
  model.object_areas[triangle.object] += area;
}

scene::Triangle turned_over(scene::Triangle triangle) {
  std::swap(triangle.corners[1], triangle.corners[2]);
  triangle.normals = {-triangle.normals[0], -triangle.normals[2], -triangle.normals[1]};
  return triangle;
}

/// The faces are in unit space.
void add_faces(Model& model, std::span<const scene::Triangle> faces,
               const LightingOptions& lighting) {
  Problem& problem = model.problem;
  const bool is_first = lighting.rules == scene::Rules::first;
  for (const scene::Triangle& face : faces) {
    const scene::Material& material = problem.materials[face.material];
    if (material.glazing == 0) continue;
    const Vector32 normal = unit(face.span()).as<float>();
    problem.panes.push_back(is_first ? Pane{.normal = normal, .open = material.transmittance.x}
                                     : pane_of(material, normal));
    problem.panes.back().corners = in_single_precision(face.corners);
  }
  if (!is_first) pair_slab_faces(problem.panes, model.scale * model.unit_metres);

  // With room for the backs.
  make_room(model.triangles, faces.size());
  make_room(problem.patches, faces.size());
  Variants halves(problem, scene::share_with_other_face);
  auto pane = problem.panes.begin();
  for (scene::Triangle face : faces) {
    const scene::Material material = problem.materials[face.material];
    if (material.glazing > 0 && material.coverage == 0 && !is_first)
      model.bare_panes.push_back(*pane);
    const bool is_half = material.glazing > 0 && pane++->is_half;
    if (material.coverage == 0) continue;
    if (is_half) face.material = halves.of(face.material);
    add_patch(model, face);
    if (lighting.two_sided) add_patch(model, turned_over(face));
  }
}

void add_backs(Model& model) {
  Problem& problem = model.problem;
  Variants unlit(problem, [](scene::Material& material) { material.emission = {}; });
  const std::size_t fronts = model.triangles.size();
  for (const std::uint32_t front : model.lit_backs) {
    if (front >= fronts) throw InputError("the checkpoint names a face that it does not have");
    scene::Triangle back = turned_over(model.triangles[front]);
    if (problem.emits(front) && problem.material_of(front).emits_from_back == 0)
      back.material = unlit.of(back.material);
    if (model.backs[back.object] == no_element) {
      model.backs[back.object] = static_cast<std::uint32_t>(model.objects.size());
      model.objects.push_back(model.objects[back.object] + " (back)");
      model.object_areas.push_back(0);
    }
    back.object = model.backs[back.object];
    add_patch(model, back, Layer::back);
  }
}

/// Adds what rays from the lights find: the lit backs, and the edges of the suns' shadows.
void survey_light(Model& model, const LightingOptions& lighting, int threads) {
  using enum scene::RayScene::Build;
  // The edges of a sun's shadows take many rays.
  const TracedScene traced(model.problem, model.problem.suns.empty() ? hasty : quick);
  const std::vector<ShadowEdge> edges =
      find_shadow_edges(traced, *Threads::make(Threading::threads, threads));
  if (!lighting.two_sided)
    model.lit_backs = lighting.lit_backs ? *lighting.lit_backs : find_lit_backs(traced, edges);
  const auto fronts = static_cast<std::uint32_t>(model.triangles.size());
  add_backs(model);
  for (auto [line, is_on_back, lit_point] : edges) {
    if (is_on_back) {
      const auto back = std::ranges::lower_bound(model.lit_backs, line.patch);
      if (back == model.lit_backs.end() || *back != line.patch) continue;
      line.patch = fronts + static_cast<std::uint32_t>(back - model.lit_backs.begin());
    }
    model.shadow_edges.push_back(line);
  }
}

void darken_twins(Model& model) {
  Problem& problem = model.problem;
  std::vector<std::string> names;
  for (const std::uint32_t patch : covered_emitters(model)) {
    problem.materials.push_back(problem.material_of(patch));
    problem.materials.back().emission = {};
    problem.patches[patch].material = model.triangles[patch].material =
        static_cast<std::uint32_t>(problem.materials.size() - 1);
    // Exporters give a face that shines both ways as two, whose backs then lie in the fronts.
    if (problem.patches[patch].layer == Layer::back) continue;
    const std::string& name = model.objects[model.triangles[patch].object];
    if (names.empty() || names.back() != name) names.push_back(name);
  }
  if (!names.empty())
    model.warnings.push_back("emitting faces that lie in others shine only once, in " +
                             some_of(names));
}

}  // namespace

Model::Model(scene::Scene scene, const LightingOptions& lighting, int threads)
    : rules(lighting.rules),
      is_two_sided(lighting.two_sided),
      surfaces(std::move(scene.surfaces)),
      mappings(std::move(scene.mappings)),
      unit_metres(scene.unit_metres) {
  exclude(scene, lighting.excluded);
  if (!std::ranges::is_sorted(scene.triangles, {}, &scene::Triangle::object))
    std::ranges::stable_sort(scene.triangles, {}, &scene::Triangle::object);
  objects = std::move(scene.objects);
  object_areas.resize(objects.size());
  backs.resize(objects.size(), no_element);

  fit_unit_space(*this, scene, lighting.up);
  for (scene::Triangle& triangle : scene.triangles) {
    for (Vector& corner : triangle.corners) corner = to_unit_space(corner);
  }
  std::erase_if(scene.triangles, [](const scene::Triangle& face) {
    return length(face.span()) / 2 < smallest_area;
  });
  problem.materials = std::move(scene.materials);
  add_faces(*this, std::exchange(scene.triangles, {}), lighting);
  if (triangles.empty()) throw InputError("no opaque face is left to light");

  const bool is_current = lighting.rules == scene::Rules::current;
  for (const scene::Lamp& lamp : scene.lamps) {
    if (sum(lamp.intensity) == 0) continue;
    problem.lamps.push_back(
        {.position = to_unit_space(lamp.position).as<float>(),
         .axis = lamp.axis.as<float>(),
         .intensity = (lamp.intensity.as<double>() / (scale * scale)).as<float>(),
         .inner_cosine = lamp.inner_cosine,
         .outer_cosine = lamp.outer_cosine,
         .inverse_range_squared =
             is_current && lamp.range > 0
                 ? static_cast<float>(std::min(std::pow(scale / lamp.range, 2), 1e12))
                 : 0,
         .mount = lamp.mount});
  }
  scene.suns.insert(scene.suns.end(), lighting.suns.begin(), lighting.suns.end());
  for (const auto& [direction, irradiance] : scene.suns) {
    if (sum(irradiance) > 0) problem.suns.push_back({direction.as<float>(), irradiance});
  }
  problem.up = lighting.up.as<float>();
  problem.luminaires = std::move(scene.luminaires);
  add_sky(problem, lighting);
  check_light(problem);
  check_spread(*this);
  if (sum(lighting.sky) > 0 || !lighting.suns.empty()) check_up(*this);
  if (is_current) {
    problem.finest_detail = finest_detail_of(problem);
    survey_light(*this, lighting, threads);
    for (const std::uint32_t patch : emitters_on_emitters(*this))
      problem.patches[patch].layer = Layer::on_emitter;
  }
  darken_twins(*this);
  if (!is_current) return;
  for (const std::uint32_t patch : overlapping_emitters(problem))
    problem.patches[patch].layer = Layer::on_emitter;
}

}  // namespace tessarun::radiosity
