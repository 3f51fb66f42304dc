#include "common/radiosity/mesh/conforming.hpp"

#include <boost/pending/disjoint_sets.hpp>

namespace tessarun::radiosity {
namespace {

constexpr float crease_cosine = 0.85F;
// Where a file gives normals, it says which edges are smooth. But light that is averaged round an
// edge near a right angle spreads over both faces, however large they are.
constexpr float smoothed_crease_cosine = 0.45F;
constexpr float same_normal_cosine = 0.995F;

bool is_crease(const Model& model, std::uint32_t one, std::uint32_t other, Vector point) {
  const float cosine = dot(model.problem.patches[one].normal, model.problem.patches[other].normal);
  const scene::Triangle& first = model.triangles[one];
  const scene::Triangle& second = model.triangles[other];
  if (cosine > same_normal_cosine || !first.has_normals() || !second.has_normals())
    return cosine < crease_cosine;
  return cosine < smoothed_crease_cosine ||
         dot(first.normal_at(point), second.normal_at(point)) < same_normal_cosine;
}

std::uint32_t next_corner(std::uint32_t corner) { return corner - corner % 3 + (corner + 1) % 3; }

/// Whether a short ray gets across the middle of an edge, just above the surface, and neither a
/// cover nor a sun's shadow ends there. Rays look for those only where the light steps.
bool is_open(const TracedScene& traced, Vector from, Vector to, Vector32 normal, bool light_steps) {
  // The ends of so short an edge may lie on either side of a wall.
  if (length(to - from) < 4 * ray_gap) return false;
  const Vector32 across = unit(cross(normal.as<double>(), to - from)).as<float>() * (2 * ray_gap);
  const Vector32 middle = ((from + to) / 2).as<float>() + normal * (2 * ray_gap);
  if (!is_finite(across) || traced.opaque().is_blocked(middle - across, across, 0, 2)) return false;
  const auto is_covered = [&](Vector32 point) {
    return traced.opaque().is_blocked(point, normal, 0, cover_height);
  };
  const auto is_shaded_alike = [&](const Sun& sun) {
    // Wide enough for the slant of the sun over the height of the rays.
    const Vector32 step = across * 8;
    return dot(sun.direction, normal) <= 0 ||
           traced.opaque().is_blocked(middle - step, sun.direction, 0, far_away) ==
               traced.opaque().is_blocked(middle + step, sun.direction, 0, far_away);
  };
  return !light_steps || (is_covered(middle - across) == is_covered(middle + across) &&
                          std::ranges::all_of(traced.problem().suns, is_shaded_alike));
}

}  // namespace

Fans find_fans(const Model& model, const TracedScene& traced, const Solution& solution,
               const std::vector<Facet>& facets) {
  const ElementTree& tree = solution.tree;
  const auto light_at = [&](std::uint32_t corner) {
    return sum(solution.illuminations[facets[corner / 3].leaf].irradiance);
  };
  const auto corners = static_cast<std::uint32_t>(3 * facets.size());
  const auto point_at = [&](std::uint32_t corner) {
    return facets[corner / 3].corners[corner % 3];
  };
  const auto patch_at = [&](std::uint32_t corner) { return tree[facets[corner / 3].leaf].patch; };
  const auto normal_at = [&](std::uint32_t corner) {
    return traced.problem().patches[patch_at(corner)].normal;
  };

  // Each edge is named by the corner where it starts, and sorted next to the same edge's others.
  std::vector<std::pair<std::uint64_t, std::uint32_t>> edges;
  edges.reserve(corners);
  for (std::uint32_t corner = 0; corner < corners; ++corner) {
    const auto [low, high] = std::minmax({point_at(corner), point_at(next_corner(corner))});
    edges.emplace_back(std::uint64_t{low} << 32 | high, corner);
  }
  std::ranges::sort(edges);

  boost::disjoint_sets_with_storage<> sets(corners);
  for (auto one = edges.begin(); one != edges.end(); ++one) {
    const std::uint32_t start = one->second;
    for (auto other = one + 1; other != edges.end() && other->first == one->first; ++other) {
      const std::uint32_t end = other->second;
      const Vector middle = (tree.points()[point_at(start)] + tree.points()[point_at(end)]) / 2;
      if (point_at(start) == point_at(end) ||
          is_crease(model, patch_at(start), patch_at(end), middle))
        continue;
      const bool light_steps = std::max(light_at(start), light_at(end)) >
                               1.5F * std::min(light_at(start), light_at(end));
      if (!is_open(traced, tree.points()[point_at(start)], tree.points()[point_at(end)],
                   unit(normal_at(start) + normal_at(end)), light_steps))
        break;
      sets.union_set(start, next_corner(end));
      sets.union_set(next_corner(start), end);
      break;
    }
  }

  std::vector<std::uint32_t> fan_of_set(corners, no_element);
  Fans fans;
  fans.of_corner.reserve(corners);
  for (std::uint32_t corner = 0; corner < corners; ++corner) {
    std::uint32_t& fan = fan_of_set[sets.find_set(corner)];
    if (fan == no_element) fan = fans.count++;
    fans.of_corner.push_back(fan);
  }
  return fans;
}

}  // namespace tessarun::radiosity
