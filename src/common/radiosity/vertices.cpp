// The corners at each point of the conforming mesh are grouped into fans, which end at creases and
// contacts. A fan takes the mean of its leaves' linear fits, weighted by their angle, samples and
// nearness, and is then denoised. It is of irradiance, which unlike radiosity runs on smoothly from
// one material to the next.

#include "common/radiosity/vertices.hpp"

#include "common/radiosity/exposure.hpp"
#include "common/radiosity/mesh_builder.hpp"
#include "common/scene/decals.hpp"

namespace tessarun::radiosity {
namespace {

/// Each part is times its weight, and the variance twice so.
struct FanSum {
  Quad light{};  ///< The irradiance, and then 1.
  float relative_variance = 0;

  void operator+=(const FanSum& more) {
    light += more.light;
    relative_variance += more.relative_variance;
  }
};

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

/// Whether the patch is part of a surface with holes, and lies in another face.
bool is_decal(const Model& model, const TracedScene& traced, std::uint32_t patch) {
  const Problem& problem = traced.problem();
  const auto corners_of = [&](std::uint32_t other) { return problem.patches[other].corners; };
  const auto has_holes = [&](std::uint32_t other) {
    const std::uint32_t mapping = model.triangles[other].mapping;
    return problem.material_of(other).coverage < 1 ||
           (mapping != scene::no_mapping && model.surfaces[model.mappings[mapping].surface].alpha);
  };
  const auto is_ground = [&](std::uint32_t other) {
    return !has_holes(other) || problem.patches[other].area > 1.5F * problem.patches[patch].area;
  };
  return has_holes(patch) &&
         scene::is_decal(traced.opaque(), corners_of(patch), ray_gap, corners_of, is_ground);
}

}  // namespace

bool Vertices::work_ahead() {
  if (facets_.empty()) {
    facets_ = conforming_facets(solution_.tree, threads_);
  } else if (!fan_finder_) {
    fan_finder_.emplace(model_, traced_, solution_, facets_, threads_);
  } else if (bearings_.empty()) {
    make_room(bearings_, facets_.size());
    threads_.tabulate(facets_.size(), bearings_,
                      [this](std::size_t facet) { return bearings_of(facets_[facet]); });
  } else if (is_lifted_.empty()) {
    find_lifted();
  }
  return is_lifted_.empty();
}

std::array<Vertices::Bearing, 3> Vertices::bearings_of(const Facet& facet) const {
  const ElementTree& tree = solution_.tree;
  const auto [a, b, c] = tree.corners_of(facet.leaf);
  const Vector normal = cross(b - a, c - a);
  const double square = std::max(dot(normal, normal), 1e-100);
  const Vector towards_b = cross(c - a, normal) / square;
  const Vector towards_c = cross(normal, b - a) / square;
  // The rays of a sliver along a wall may have started on either side of it.
  const float trust = tree[facet.leaf].clearance() > ray_gap ? 1 : 1e-6F;
  const auto point = [&](int corner) { return tree.points()[facet.corners[corner % 3]]; };
  std::array<Vector32, 3> sides;
  for (int corner = 0; corner < 3; ++corner)
    sides[corner] = unit(point(corner + 1) - point(corner)).as<float>();
  std::array<Bearing, 3> bearings{};
  for (int corner = 0; corner < 3; ++corner) {
    const Vector offset = point(corner) - (a + b + c) / 3;
    const auto u = static_cast<float>(dot(offset, towards_b));
    const auto v = static_cast<float>(dot(offset, towards_c));
    const float angle = length(sides[corner] + sides[(corner + 2) % 3]) + 1e-3F;
    bearings[corner] = {trust * angle / std::sqrt(length(offset.as<float>()) + ray_gap),
                        {2 * u + v, u + 2 * v}};
  }
  return bearings;
}

void Vertices::find_lifted() {
  std::vector<std::uint8_t> decals;
  threads_.tabulate(model_.triangles.size(), decals, [&](std::size_t patch) {
    return is_decal(model_, traced_, static_cast<std::uint32_t>(patch));
  });
  threads_.tabulate(facets_.size(), is_lifted_, [&](std::size_t index) {
    const Facet& facet = facets_[index];
    return decals[facet.patch] != 0 || is_overlay(traced_, solution_.tree, facet.leaf);
  });
}

std::vector<NoisyLight> Vertices::light_by_fan(const SolutionStats& stats, const Fans& fans) const {
  struct Fit {
    Rgb irradiance;
    float weight;
    std::array<float, 2> relative_tilt;
    float relative_variance;  ///< Of the mean.
  };
  const auto fit_of = [&](const Facet& facet) -> Fit {
    const ElementId leaf = facet.leaf;
    const Illumination& light = solution_.illuminations[leaf];
    if (light.samples == 0) return {};
    const float scale = light.tilt_scale(model_.problem.material_of(facet.patch).reflectance);
    const auto samples = static_cast<float>(light.samples);
    return {light.irradiance,
            std::sqrt(samples),
            {light.tilt[0] * scale, light.tilt[1] * scale},
            stats.expected_variance(leaf) / samples};
  };
  std::vector<FanSum> sums(fans.count);
  fans.add_up(sums, threads_, [&](std::size_t facet) {
    // The facets are in another order than their leaves.
    const ElementId ahead = facets_[std::min(facet + 16, facets_.size() - 1)].leaf;
    __builtin_prefetch(&solution_.illuminations[ahead].irradiance);
    __builtin_prefetch(&solution_.illuminations[ahead].spread);
    const Fit fit = fit_of(facets_[facet]);
    std::array<FanSum, 3> parts;
    for (std::size_t corner = 0; corner < 3; ++corner) {
      const auto& [own_weight, per_tilt] = bearings_[facet][corner];
      const float weight = own_weight * fit.weight;
      const float rise = per_tilt[0] * fit.relative_tilt[0] + per_tilt[1] * fit.relative_tilt[1];
      parts[corner] = {
          quad_of(fit.irradiance) * (weight * std::max(0.0F, 1 + rise)) + Quad{0, 0, 0, weight},
          weight * weight * fit.relative_variance};
    }
    return parts;
  });
  std::vector<NoisyLight> lights;
  threads_.tabulate(sums.size(), lights, [&](std::size_t fan) -> NoisyLight {
    const float weight = sums[fan].light[3];
    if (weight == 0) return {};
    return {rgb_of(sums[fan].light) / weight, sums[fan].relative_variance / weight / weight};
  });
  return lights;
}

/// By patch: all but the backs that no light reached.
std::vector<bool> Vertices::patches_to_write(const SolutionStats& stats) const {
  const Problem& problem = model_.problem;
  std::vector<bool> is_written(problem.patches.size());
  for (const auto& [corners, leaf, patch] : facets_) {
    if (is_written[patch]) continue;
    // A black face gathers no light, so nothing says that its back is unlit.
    is_written[patch] = problem.patches[patch].layer != Layer::back || !problem.reflects(patch) ||
                        problem.emits(patch) ||
                        stats.is_lit(sum(solution_.reflected(model_, leaf)));
  }
  return is_written;
}

scene::LitMesh Vertices::lit_mesh(const SolutionStats& stats) && {
  while (work_ahead()) {
  }
  const Fans fans = std::move(fan_finder_.value()).find(threads_);
  fan_finder_.reset();
  std::vector<NoisyLight> light = light_by_fan(stats, fans);
  bearings_ = decltype(bearings_)();  // The mesh can use the memory.
  denoise(light, fans, static_cast<float>(stats.accuracy().tolerance), threads_);

  scene::LitMesh mesh;
  mesh.up = model_.problem.up.as<double>();
  mesh.sky = model_.problem.sky;
  mesh.white = white_of(model_, solution_, stats);
  mesh.unit_metres = model_.unit_metres;
  MeshBuilder builder(model_, solution_, light, facets_.size(), mesh);
  const std::vector<bool> is_written = patches_to_write(stats);
  for (std::size_t index = 0; index < facets_.size(); ++index) {
    if (!is_written[facets_[index].patch]) continue;
    builder.add(facets_[index], std::span(fans.of_corner).subspan(3 * index).first<3>(),
                is_lifted_[index] != 0);
  }
  builder.finish();
  return mesh;
}

}  // namespace tessarun::radiosity
