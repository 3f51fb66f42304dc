// Turns the light of the leaves into light at vertices. The corners at each point of the conforming
// mesh are grouped into fans, which end at creases and contacts. A fan takes the mean of its
// leaves' linear fits, weighted by their angle, samples and nearness, and is then denoised.
// Reflectance and emission are applied last, so a change of material stays sharp.

#include "common/radiosity/vertices.hpp"

#include <utility>

#include "common/radiosity/paints.hpp"
#include "common/scene/decals.hpp"

namespace tessarun::radiosity {
namespace {

// Enough for a 24-bit depth buffer to tell two faces apart across the scene.
constexpr double lift_of_overlays = 1e-4;

/// By fan, the mean of its leaves' linear fits at its point. It is of irradiance, which unlike
/// radiosity runs on smoothly from one material to the next.
std::vector<NoisyLight> light_by_fan(const Model& model, const Solution& solution,
                                     const SolutionStats& stats, const std::vector<Facet>& facets,
                                     const Fans& fans, Threads& threads) {
  const ElementTree& tree = solution.tree;
  const std::vector<float> variances = stats.expected_variances();
  // By corner, each times its weight.
  std::vector<std::pair<NoisyLight, float>> shares(3 * facets.size());
  const auto find_shares = [&](std::size_t index) {
    const auto& [corners, leaf] = facets[index];
    const Illumination& illumination = solution.illuminations[leaf];
    if (illumination.samples == 0) return;
    const Vector32 slope = solution.relative_slope(model, leaf);
    const Vector centre = tree.centre_of(leaf);
    // The rays of a sliver along a wall may have started on either side of it.
    const float trust = tree[leaf].clearance() > ray_gap ? 1 : 1e-6F;
    std::array<Vector32, 3> sides;
    for (int corner = 0; corner < 3; ++corner)
      sides[corner] =
          unit(tree.points()[corners[(corner + 1) % 3]] - tree.points()[corners[corner]])
              .as<float>();
    for (int corner = 0; corner < 3; ++corner) {
      const Vector32 offset = (tree.points()[corners[corner]] - centre).as<float>();
      const float angle = length(sides[corner] + sides[(corner + 2) % 3]) + 1e-3F;
      const float weight =
          trust * angle *
          std::sqrt(static_cast<float>(illumination.samples) / (length(offset) + ray_gap));
      shares[3 * index + corner] = {
          {illumination.irradiance * (weight * std::max(0.0F, 1 + dot(slope, offset))),
           weight * weight * variances[leaf] / static_cast<float>(illumination.samples)},
          weight};
    }
  };
  threads.run_chunks(facets.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t index = begin; index < end; ++index) find_shares(index);
  });
  std::vector<NoisyLight> sums(fans.count);
  std::vector<float> weights(fans.count);
  for (std::size_t corner = 0; corner < shares.size(); ++corner) {
    const std::uint32_t fan = fans.of_corner[corner];
    sums[fan].irradiance += shares[corner].first.irradiance;
    sums[fan].relative_variance += shares[corner].first.relative_variance;
    weights[fan] += shares[corner].second;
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

/// By patch, whether it is part of a surface with holes, and lies in another face.
std::vector<bool> decals_of(const Model& model, const TracedScene& traced) {
  const Problem& problem = traced.problem();
  const auto corners_of = [&](std::uint32_t patch) { return problem.patches[patch].corners; };
  const auto has_holes = [&](std::uint32_t patch) {
    const std::uint32_t mapping = model.triangles[patch].mapping;
    return problem.material_of(patch).coverage < 1 ||
           (mapping != scene::no_mapping && model.surfaces[model.mappings[mapping].surface].alpha);
  };
  std::vector<bool> decals(problem.patches.size());
  for (std::uint32_t patch = 0; patch < decals.size(); ++patch) {
    const auto is_ground = [&](std::uint32_t other) {
      return !has_holes(other) || problem.patches[other].area > 1.5F * problem.patches[patch].area;
    };
    decals[patch] = has_holes(patch) &&
                    is_decal(traced.opaque(), corners_of(patch), ray_gap, corners_of, is_ground);
  }
  return decals;
}

/// By patch: all but the backs that no light reached.
std::vector<bool> patches_to_write(const Model& model, const Solution& solution,
                                   const SolutionStats& stats) {
  const Problem& problem = model.problem;
  std::vector<bool> is_written(problem.patches.size());
  for (const ElementId leaf : stats.leaves()) {
    const std::uint32_t patch = solution.tree[leaf].patch;
    // A black face gathers no light, so nothing says that its back is unlit.
    const bool is_unlit = problem.reflects(patch) && !problem.emits(patch) &&
                          !stats.is_lit(sum(solution.reflected(model, leaf)));
    if (!is_unlit || problem.patches[patch].layer != Layer::back) is_written[patch] = true;
  }
  return is_written;
}

/// Gives a fan one vertex for each run of facets that look alike there.
class MeshBuilder {
 public:
  MeshBuilder(const Model& model, std::span<const NoisyLight> light_by_fan, scene::LitMesh& mesh)
      : model_(model),
        light_(light_by_fan),
        mesh_(mesh),
        painter_(model, mesh),
        latest_(light_by_fan.size()) {}

  /// Facets come in the order of their objects. The corners are in unit space.
  void add(std::uint32_t patch, const std::array<Vector, 3>& corners,
           std::span<const std::uint32_t> fans, Rgb irradiance) {
    const std::uint32_t object = model_.triangles[patch].object;
    if (std::exchange(last_object_, object) != object)
      mesh_.objects.push_back({model_.objects[object]});
    ++mesh_.objects.back().face_count;
    const Painter::Coat coat = painter_.coat_of(patch, irradiance);
    mesh_.styles.push_back({.paint = coat.paint,
                            .is_back = model_.is_back(patch),
                            .is_faint = !model_.problem.material_of(patch).is_drawn()});
    mesh_.faces.push_back({vertex_at(corners[0], fans[0], coat),
                           vertex_at(corners[1], fans[1], coat),
                           vertex_at(corners[2], fans[2], coat)});
  }

  void finish() {
    if (std::ranges::all_of(mesh_.styles, &scene::LitMesh::Style::is_faint)) {
      for (scene::LitMesh::Style& style : mesh_.styles) style.is_faint = false;
    }
    painter_.add_glass();
    if (!mesh_.paints.empty()) return;
    mesh_.radiosity = std::exchange(mesh_.paint_light, {});
    mesh_.places = {};
  }

 private:
  struct Vertex {
    std::uint32_t index = no_element;
    Painter::Coat coat;
  };

  [[nodiscard]] bool serves(const Vertex& vertex, const Painter::Coat& coat,
                            const Painter::PaintedPoint& point) const {
    if (vertex.index == no_element || vertex.coat.paint != coat.paint) return false;
    const scene::Triangle& one = model_.triangles[vertex.coat.patch];
    const scene::Triangle& other = model_.triangles[coat.patch];
    const auto is_near = [](float a, float b) { return std::abs(a - b) < 1e-5F; };
    return one.object == other.object && one.material == other.material &&
           std::ranges::equal(mesh_.places[vertex.index], point.place, is_near);
  }

  std::uint32_t vertex_at(Vector corner, std::uint32_t fan, const Painter::Coat& coat) {
    const Vector position = model_.to_scene_space(corner);
    const Rgb irradiance = light_[fan].irradiance;
    const Painter::PaintedPoint point = painter_.at(coat, position, irradiance);
    Vertex& vertex = latest_[fan];
    if (serves(vertex, coat, point)) return vertex.index;
    vertex = {static_cast<std::uint32_t>(mesh_.positions.size()), coat};
    const scene::Material& material = model_.problem.material_of(coat.patch);
    mesh_.positions.push_back(position);
    mesh_.radiosity.push_back((material.emission + material.reflectance * irradiance) *
                              material.drawn_share());
    mesh_.illuminance.push_back(model_.problem.reflects(coat.patch) ? luminance(irradiance)
                                                                    : scene::LitMesh::not_measured);
    mesh_.places.push_back(point.place);
    mesh_.paint_light.push_back(point.light);
    return vertex.index;
  }

  const Model& model_;
  std::span<const NoisyLight> light_;
  scene::LitMesh& mesh_;
  Painter painter_;
  std::vector<Vertex> latest_;  ///< By fan.
  std::uint32_t last_object_ = no_element;
};

}  // namespace

scene::LitMesh lit_mesh_of(const Model& model, const TracedScene& traced, const Solution& solution,
                           const SolutionStats& stats, FanFinder& fan_finder, Threads& threads) {
  const ElementTree& tree = solution.tree;
  const std::vector<Facet>& facets = fan_finder.facets();
  const Fans fans = fan_finder.finish(threads);
  std::vector<NoisyLight> light = light_by_fan(model, solution, stats, facets, fans, threads);
  denoise(light, fans.of_corner, static_cast<float>(stats.accuracy().tolerance));

  scene::LitMesh mesh;
  mesh.up = model.problem.up.as<double>();
  mesh.sky = model.problem.sky;
  mesh.white = stats.white();
  mesh.unit_metres = model.unit_metres;
  mesh.faces.reserve(facets.size());
  mesh.styles.reserve(facets.size());
  const std::vector<bool> decals = decals_of(model, traced);
  MeshBuilder builder(model, light, mesh);
  const std::vector<bool> is_written = patches_to_write(model, solution, stats);
  for (std::size_t index = 0; index < facets.size(); ++index) {
    const auto& [corners, leaf] = facets[index];
    const std::uint32_t patch = tree[leaf].patch;
    if (!is_written[patch]) continue;
    const Vector lift = decals[patch] || is_overlay(traced, tree, leaf)
                            ? unit(model.triangles[patch].span()) * lift_of_overlays
                            : Vector{};
    const auto& points = tree.points();
    builder.add(
        patch, {points[corners[0]] + lift, points[corners[1]] + lift, points[corners[2]] + lift},
        std::span(fans.of_corner).subspan(3 * index, 3), solution.illuminations[leaf].irradiance);
  }
  builder.finish();
  return mesh;
}

}  // namespace tessarun::radiosity
