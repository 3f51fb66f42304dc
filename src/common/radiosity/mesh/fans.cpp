#include "common/radiosity/mesh/fans.hpp"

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

/// The middle of an edge, just above the surface, and a short step across it.
struct Crossing {
  Crossing(Vector from, Vector to, Vector32 one_normal, Vector32 other_normal)
      : normal(unit(one_normal + other_normal)),
        across(unit(cross(normal.as<double>(), to - from)).as<float>() * (2 * ray_gap)),
        middle(((from + to) / 2).as<float>() + normal * (2 * ray_gap)) {}

  [[nodiscard]] bool is_open(const TracedScene& traced) const {
    return is_finite(across) && !traced.opaque().is_blocked(middle - across, across, 0, 2);
  }

  /// Whether a cover or a sun's shadow ends here.
  [[nodiscard]] bool ends_shade(const TracedScene& traced) const {
    const auto differs = [&](Vector32 step, Vector32 direction, float reach) {
      return traced.opaque().is_blocked(middle - step, direction, 0, reach) !=
             traced.opaque().is_blocked(middle + step, direction, 0, reach);
    };
    // A sun's step is wide enough for its slant over the height of the rays.
    return differs(across, normal, cover_height) ||
           std::ranges::any_of(traced.problem().suns, [&](const Sun& sun) {
             return dot(sun.direction, normal) > 0 && differs(across * 8, sun.direction, far_away);
           });
  }

  Vector32 normal;
  Vector32 across;
  Vector32 middle;
};

}  // namespace

FanFinder::FanFinder(const Model& model, const TracedScene& traced, const Solution& solution)
    : model_(model),
      traced_(traced),
      solution_(solution),
      facets_(conforming_facets(solution.tree)),
      edges_(static_cast<std::uint32_t>(3 * facets_.size()), solution.tree.points().size(),
             [this](std::uint32_t edge) {
               return std::max(point_at(edge), point_at(next_corner(edge)));
             }),
      seams_(3 * facets_.size(), no_element) {}

bool FanFinder::work_ahead() {
  const std::size_t end = std::min(points_done_ + 512, edges_.size());
  find_seams(std::exchange(points_done_, end), end);
  return end < edges_.size();
}

void FanFinder::find_seams(std::size_t first_point, std::size_t end_point) {
  const Points& points = solution_.tree.points();
  const std::vector<Patch>& patches = traced_.problem().patches;
  std::vector<std::pair<PointId, std::uint32_t>> edges;
  for (std::size_t point = first_point; point < end_point; ++point) {
    edges.clear();
    for (const std::uint32_t edge : edges_[point])
      edges.emplace_back(std::min(point_at(edge), point_at(next_corner(edge))), edge);
    std::ranges::sort(edges);
    for (auto one = edges.begin(); one != edges.end(); ++one) {
      const std::uint32_t start = one->second;
      for (auto other = one + 1; other != edges.end() && other->first == one->first; ++other) {
        const std::uint32_t end = other->second;
        const Vector from = points[point_at(start)];
        const Vector to = points[point_at(end)];
        if (point_at(start) == point_at(end) ||
            is_crease(model_, patch_at(start), patch_at(end), (from + to) / 2))
          continue;
        // The ends of so short an edge may lie on either side of a wall.
        if (length(to - from) >= 4 * ray_gap &&
            Crossing(from, to, patches[patch_at(start)].normal, patches[patch_at(end)].normal)
                .is_open(traced_))
          seams_[start] = end;
        break;
      }
    }
  }
}

Fans FanFinder::finish(Threads& threads) {
  threads.run_chunks(edges_.size() - points_done_, [&](std::size_t begin, std::size_t end) {
    find_seams(points_done_ + begin, points_done_ + end);
  });
  points_done_ = edges_.size();

  std::vector<float> lights;
  lights.reserve(facets_.size());
  for (const Facet& facet : facets_)
    lights.push_back(sum(solution_.illuminations[facet.leaf].irradiance));
  const auto corners = static_cast<std::uint32_t>(seams_.size());
  std::vector<std::uint32_t> joins = seams_;
  threads.run_chunks(corners, [&](std::size_t first, std::size_t last) {
    for (auto start = static_cast<std::uint32_t>(first); start < last; ++start) {
      const std::uint32_t end = joins[start];
      // Rays look for the end of a shade only where the light steps.
      if (end == no_element || std::max(lights[start / 3], lights[end / 3]) <=
                                   1.5F * std::min(lights[start / 3], lights[end / 3]))
        continue;
      const Points& points = solution_.tree.points();
      const std::vector<Patch>& patches = traced_.problem().patches;
      if (Crossing(points[point_at(start)], points[point_at(end)], patches[patch_at(start)].normal,
                   patches[patch_at(end)].normal)
              .ends_shade(traced_))
        joins[start] = no_element;
    }
  });
  std::vector<std::uint8_t> ranks(corners);
  std::vector<std::uint32_t> parents(corners);
  std::iota(parents.begin(), parents.end(), 0);
  boost::disjoint_sets sets(ranks.data(), parents.data());
  for (std::uint32_t start = 0; start < corners; ++start) {
    if (joins[start] == no_element) continue;
    sets.union_set(start, next_corner(joins[start]));
    sets.union_set(next_corner(start), joins[start]);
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
