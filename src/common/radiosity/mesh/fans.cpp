#include "common/radiosity/mesh/fans.hpp"

#include <numeric>

#include "common/math/buckets.hpp"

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

FanFinder::FanFinder(const Model& model, const TracedScene& traced, const Solution& solution,
                     std::span<const Facet> facets, Threads& threads)
    : model_(model), traced_(traced), solution_(solution), facets_(facets) {
  const auto corners = static_cast<std::uint32_t>(3 * facets.size());
  threads.tabulate(corners, seams_, [&](std::size_t index) {
    const auto edge = static_cast<std::uint32_t>(index);
    return std::max(point_at(edge), point_at(next_corner(edge)));
  });
  const Buckets by_later_end(corners, solution.tree.points().size(),
                             [&](std::uint32_t edge) { return seams_[edge]; });
  seams_.assign(corners, no_element);
  threads.run_chunks(by_later_end.size(), [&](std::size_t begin, std::size_t end) {
    std::vector<std::pair<PointId, std::uint32_t>> edges;
    for (std::size_t point = begin; point < end; ++point) {
      edges.clear();
      for (const std::uint32_t edge : by_later_end[point])
        edges.emplace_back(std::min(point_at(edge), point_at(next_corner(edge))), edge);
      find_seams(edges);
    }
  });
  leads_.resize(corners);
  std::iota(leads_.begin(), leads_.end(), 0);
}

void FanFinder::find_seams(std::vector<std::pair<PointId, std::uint32_t>>& edges) {
  const Points& points = solution_.tree.points();
  const std::vector<Patch>& patches = traced_.problem().patches;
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

bool FanFinder::ends_shade(std::uint32_t seam) const {
  const Points& points = solution_.tree.points();
  const std::vector<Patch>& patches = traced_.problem().patches;
  return Crossing(points[point_at(seam)], points[point_at(seams_[seam])],
                  patches[patch_at(seam)].normal, patches[patch_at(seams_[seam])].normal)
      .ends_shade(traced_);
}

bool FanFinder::light_steps_at(std::uint32_t seam) const {
  const auto light_at = [&](std::uint32_t edge) {
    return sum(solution_.illuminations[facets_[edge / 3].leaf].irradiance);
  };
  const auto [darker, brighter] = std::minmax({light_at(seam), light_at(seams_[seam])});
  return brighter > 1.5F * darker;
}

void FanFinder::join_across(std::uint32_t seam) {
  const auto join = [this](std::uint32_t one, std::uint32_t other) {
    while (leads_[one] != one) one = leads_[one] = leads_[leads_[one]];
    while (leads_[other] != other) other = leads_[other] = leads_[leads_[other]];
    leads_[std::max(one, other)] = std::min(one, other);
  };
  join(seam, next_corner(seams_[seam]));
  join(next_corner(seam), seams_[seam]);
}

bool FanFinder::speculate() {
  constexpr std::size_t edges_at_a_time = 4096;
  for (const std::size_t end = std::min(speculated_ + edges_at_a_time, seams_.size());
       speculated_ < end; ++speculated_) {
    if (seams_[speculated_] == no_element) continue;
    if (ends_shade(speculated_)) {
      shade_ends_.push_back(speculated_);
    } else {
      join_across(speculated_);
    }
  }
  return speculated_ < seams_.size();
}

Fans FanFinder::find(Threads& threads) && {
  // A seam parts two fans where the light steps and a shade ends.
  std::vector<std::uint32_t> joins = std::move(shade_ends_);
  std::erase_if(joins, [this](std::uint32_t seam) { return light_steps_at(seam); });
  threads.collect(seams_.size() - speculated_, joins, [this](std::size_t index, auto& found) {
    const auto seam = static_cast<std::uint32_t>(speculated_ + index);
    if (seams_[seam] != no_element && !(light_steps_at(seam) && ends_shade(seam)))
      found.push_back(seam);
  });
  for (const std::uint32_t seam : joins) join_across(seam);

  Fans fans{.of_corner = std::move(leads_), .first_of_chunk = {}};
  std::vector<std::uint32_t>& numbers = fans.of_corner;
  for (std::uint32_t corner = 0; corner < numbers.size(); ++corner) {
    if (corner % (3 * Threads::chunk_size) == 0) fans.first_of_chunk.push_back(fans.count);
    const std::uint32_t lead = numbers[corner];
    // Without a branch, which could not be foreseen.
    numbers[corner] = fans.count;
    numbers[corner] = numbers[lead];
    fans.count += lead == corner ? 1 : 0;
  }
  return fans;
}

}  // namespace tessarun::radiosity
