// Turns the light of the leaves into light at vertices. The corners at each point of the conforming
// mesh are grouped into fans, which end at creases and contacts. A fan takes the mean of its
// leaves' linear fits, weighted by their angle, samples and nearness, and is then denoised.
// Reflectance and emission are applied last, so a change of material stays sharp.

#include "common/radiosity/vertices.hpp"

#include <utility>

#include "common/radiosity/mesh/conforming.hpp"

namespace tessarun::radiosity {
namespace {

// Enough for a 24-bit depth buffer to tell two faces apart across the scene.
constexpr double lift_of_overlays = 1e-4;

/// By fan, the mean of its leaves' linear fits at its point. It is of irradiance, which unlike
/// radiosity runs on smoothly from one material to the next.
std::vector<NoisyLight> light_by_fan(const Model& model, const Solution& solution,
                                     const SolutionStats& stats, const std::vector<Facet>& facets,
                                     const Fans& fans) {
  const ElementTree& tree = solution.tree;
  const std::vector<float> variances = stats.expected_variances();
  std::vector<NoisyLight> sums(fans.count);
  std::vector<float> weights(fans.count);
  for (std::size_t index = 0; index < facets.size(); ++index) {
    const auto& [corners, leaf] = facets[index];
    const Illumination& illumination = solution.illuminations[leaf];
    if (illumination.samples == 0) continue;
    const Vector32 slope = solution.relative_slope(model, leaf);
    const Vector centre = tree.centre_of(leaf);
    // The rays of a sliver along a wall may have started on either side of it.
    const float trust = tree[leaf].clearance() > ray_gap ? 1 : 1e-6F;
    for (int corner = 0; corner < 3; ++corner) {
      const Vector point = tree.points()[corners[corner]];
      const Vector32 offset = (point - centre).as<float>();
      const Vector32 one = unit(tree.points()[corners[(corner + 1) % 3]] - point).as<float>();
      const Vector32 other = unit(tree.points()[corners[(corner + 2) % 3]] - point).as<float>();
      const float angle = length(one - other) + 1e-3F;
      const float weight =
          trust * angle *
          std::sqrt(static_cast<float>(illumination.samples) / (length(offset) + ray_gap));
      const std::uint32_t fan = fans.of_corner[3 * index + corner];
      sums[fan].irradiance +=
          illumination.irradiance * (weight * std::max(0.0F, 1 + dot(slope, offset)));
      sums[fan].relative_variance +=
          weight * weight * variances[leaf] / static_cast<float>(illumination.samples);

      weights[fan] += weight;
    }
  }
  for (std::size_t fan = 0; fan < sums.size(); ++fan) {
    if (weights[fan] == 0) continue;
    sums[fan] = {sums[fan].irradiance / weights[fan],
                 sums[fan].relative_variance / weights[fan] / weights[fan]};
  }
  return sums;
}

/// Whether the leaf emits, and lies in another face. A viewer would show both, flickering.
bool is_overlay(const TracedScene& traced, const ElementTree& tree, ElementId leaf) {
  const Problem& problem = traced.problem();
  if (sum(problem.material_of(tree[leaf].patch).emission) == 0) return false;
  if (problem.patches[tree[leaf].patch].layer == Layer::on_emitter) return true;
  const Vector32 normal = problem.patches[tree[leaf].patch].normal;
  const Vector32 just_behind = tree.centre_of(leaf).as<float>() + normal * (1.5F * face_shift);
  const auto hit = traced.opaque().first_hit(just_behind, -normal, 0, ray_gap);
  return hit && sum(problem.material_of(hit->triangle).emission) == 0 &&
         dot(problem.patches[hit->triangle].normal, normal) > 0;
}

/// By patch: all but those that are mostly holes or glass, and backs that no light reached.
std::vector<bool> patches_to_write(const Model& model, const Solution& solution,
                                   const SolutionStats& stats) {
  const Problem& problem = model.problem;
  std::vector<bool> is_written(problem.patches.size());
  for (const ElementId leaf : stats.leaves()) {
    const std::uint32_t patch = solution.tree[leaf].patch;
    // A black face gathers no light, so nothing says that its back is unlit.
    const bool is_unlit = problem.reflects(patch) && !problem.emits(patch) &&
                          !stats.is_lit(sum(solution.reflected(model, leaf)));
    if (problem.material_of(patch).is_drawn() &&
        !(is_unlit && problem.patches[patch].layer == Layer::back))
      is_written[patch] = true;
  }
  if (std::ranges::count(is_written, true) == 0) is_written.flip();
  return is_written;
}

}  // namespace

scene::LitMesh lit_mesh_of(const Model& model, const TracedScene& traced, const Solution& solution,
                           const SolutionStats& stats) {
  const ElementTree& tree = solution.tree;
  const std::vector<Facet> facets = conforming_facets(tree);
  const Fans fans = find_fans(traced, solution, facets);
  std::vector<NoisyLight> light = light_by_fan(model, solution, stats, facets, fans);
  denoise(light, fans.of_corner, static_cast<float>(stats.accuracy().tolerance));

  scene::LitMesh mesh;
  mesh.up = model.problem.up.as<double>();
  mesh.sky = model.problem.sky;
  mesh.white = stats.white();
  // A fan has one vertex for each run of facets of the same object and material.
  struct Vertex {
    std::uint32_t index = 0;
    const scene::Triangle* of = nullptr;
  };
  std::vector<Vertex> latest(fans.count);
  std::uint32_t last_object = no_element;
  const std::vector<bool> is_written = patches_to_write(model, solution, stats);
  for (std::size_t index = 0; index < facets.size(); ++index) {
    if (!is_written[tree[facets[index].leaf].patch]) continue;
    const scene::Triangle& patch = model.triangles[tree[facets[index].leaf].patch];
    if (std::exchange(last_object, patch.object) != patch.object)
      mesh.objects.push_back({model.objects[patch.object]});
    ++mesh.objects.back().face_count;
    const Vector lift = is_overlay(traced, tree, facets[index].leaf)
                            ? unit(patch.span()) * lift_of_overlays
                            : Vector{};
    scene::LitMesh::Face& face = mesh.faces.emplace_back();
    for (int corner = 0; corner < 3; ++corner) {
      const std::uint32_t fan = fans.of_corner[3 * index + corner];
      Vertex& vertex = latest[fan];
      if (vertex.of == nullptr || vertex.of->object != patch.object ||
          vertex.of->material != patch.material) {
        const scene::Material& material = model.problem.materials[patch.material];
        vertex = {static_cast<std::uint32_t>(mesh.positions.size()), &patch};
        mesh.positions.push_back(
            model.to_scene_space(tree.points()[facets[index].corners[corner]] + lift));
        mesh.radiosity.push_back(
            (material.emission + material.reflectance * light[fan].irradiance) *
            material.drawn_share());
      }
      face[corner] = vertex.index;
    }
  }
  return mesh;
}

}  // namespace tessarun::radiosity
