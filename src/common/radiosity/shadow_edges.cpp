// Finds the edges of the suns' shadows from the light's side, since a leaf's own samples can miss a
// small patch of sun altogether. Every patch of sun is bounded by the shadows of faces' edges. So
// sun rays are followed just outside each edge, and where two land differently, the stretch between
// them is halved. A run that lands on one patch is the edge's projection onto it: a discontinuity
// line in the sense of Heckbert (1992).

#include "common/radiosity/shadow_edges.hpp"

#include <algorithm>

namespace tessarun::radiosity {
namespace {

constexpr std::size_t most_edges = 8192;
constexpr float clearance = 3 * ray_gap;
// For an edge, and for the way from it to its shadow.
constexpr float shortest = 40 * ray_gap;
constexpr float rays_per_length = 128;

/// An edge of a face, as a sun sees it.
struct Edge {
  Vector32 from;
  Vector32 to;
  Vector32 outward;  ///< A unit vector across the edge and the sun's rays.
};

/// Leaves out those that can cast no shadow of note.
void visit_edges(const Problem& problem, std::uint32_t index, Vector32 to_sun, const auto& visit) {
  const Patch& patch = problem.patches[index];
  const float facing = dot(patch.normal, to_sun);
  if (std::abs(facing) < 1e-4F || problem.material_of(index).coverage < 1) return;
  for (int corner = 0; corner < 3; ++corner) {
    const Vector32 from = patch.corners[corner];
    const Vector32 to = patch.corners[(corner + 1) % 3];
    const Vector32 outward = cross(to - from, to_sun) * std::copysign(1.0F, facing);
    if (length(outward) > shortest) visit(Edge{from, to, unit(outward)});
  }
}

class EdgeTracer {
 public:
  EdgeTracer(const TracedScene& traced, Vector32 to_sun, const Edge& edge,
             std::vector<ShadowEdge>& found)
      : traced_(traced),
        to_sun_(to_sun),
        from_(edge.from),
        edge_(edge.to - edge.from),
        outward_(edge.outward),
        found_(found) {}

  /// Returns the ends of the edge that are in the sun.
  std::vector<Vector32> run() {
    const float size = length(edge_);
    const int steps = static_cast<int>(size * rays_per_length);
    // Most edges are short, and lie inside a surface or in shadow.
    if (steps == 0 && landing_at(0.5F).patch == no_element) return {};
    const float margin = 2 * clearance / size;
    Landing last = first_of_run_ = landing_at(margin);
    std::vector<Vector32> lit_ends;
    if (last.patch != no_element) lit_ends.push_back(from_);
    for (int step = 0; step <= steps; ++step) {
      const Landing next = landing_at(margin + (1 - 2 * margin) * static_cast<float>(step + 1) /
                                                   static_cast<float>(steps + 1));
      bridge(last, next);
      last = next;
    }
    end_run(1);
    if (last.patch != no_element) lit_ends.push_back(from_ + edge_);
    return lit_ends;
  }

 private:
  struct Landing {
    float along = 0;
    std::uint32_t patch = no_element;
    Vector32 point;
  };

  [[nodiscard]] Landing landing_at(float along) const {
    const Vector32 origin = from_ + edge_ * along + outward_ * clearance;
    const auto hit = traced_.opaque().first_hit(origin, -to_sun_, 0, far_away);
    if (!hit || hit->distance < shortest || !traced_.problem().reflects(hit->triangle) ||
        traced_.opaque().is_blocked(origin, to_sun_, 0, far_away))
      return {along};
    return {along, hit->triangle, origin - to_sun_ * hit->distance};
  }

  void bridge(const Landing& from, const Landing& to) {
    if (from.patch == to.patch) return;
    if ((to.along - from.along) * length(edge_) > clearance) {
      const Landing middle = landing_at((from.along + to.along) / 2);
      bridge(from, middle);
      bridge(middle, to);
      return;
    }
    end_run(to.along);
    first_of_run_ = to;
    run_start_ = from.along;
  }

  void end_run(float along) {
    if (first_of_run_.patch == no_element) return;
    const Patch& patch = traced_.problem().patches[first_of_run_.patch];
    const float cosine = dot(patch.normal, to_sun_);
    if (std::abs(cosine) < 0.01F) return;
    const auto shadow_of = [&](float share) {
      const Vector32 point = from_ + edge_ * share;
      return point - to_sun_ * (dot(point - patch.corners[0], patch.normal) / cosine);
    };
    const Contact line{first_of_run_.patch, shadow_of(run_start_), shadow_of(along)};
    if (length(line.to - line.from) > ray_gap)
      found_.push_back(
          {line, cosine < 0, first_of_run_.point + patch.normal * std::copysign(ray_gap, cosine)});
  }

  const TracedScene& traced_;
  Vector32 to_sun_;
  Vector32 from_;
  Vector32 edge_;
  Vector32 outward_;
  std::vector<ShadowEdge>& found_;
  Landing first_of_run_;
  float run_start_ = 0;
};

/// An opening may go on along a short stretch of a long edge, between two of that edge's rays.
void trace_from_junction(const TracedScene& traced, Vector32 to_sun, Vector32 junction,
                         std::vector<ShadowEdge>& found) {
  constexpr float reach = 1.01F / rays_per_length;
  const auto trace = [&](const Edge& edge) {
    const float size = length(edge.to - edge.from);
    const Vector32 direction = (edge.to - edge.from) / size;
    const float along = dot(junction - edge.from, direction);
    const Vector32 foot = edge.from + direction * along;
    if (size < reach || along < shortest || along > size - shortest ||
        length(foot - junction) > clearance)
      return;
    for (const float way : {std::min(reach, size - along), -std::min(reach, along)})
      EdgeTracer(traced, to_sun, {foot, foot + direction * way, edge.outward}, found).run();
  };
  std::vector<std::uint32_t> near;
  traced.opaque().visit_near(junction, clearance,
                             [&](std::uint32_t patch) { near.push_back(patch); });
  std::ranges::sort(near);
  for (const std::uint32_t patch : near) visit_edges(traced.problem(), patch, to_sun, trace);
}

}  // namespace

std::vector<ShadowEdge> find_shadow_edges(const TracedScene& traced, Threads& threads) {
  const Problem& problem = traced.problem();
  std::vector<ShadowEdge> found;
  for (const Sun& sun : problem.suns) {
    threads.collect(problem.patches.size(), found, [&](std::size_t patch, auto& edges) {
      visit_edges(problem, static_cast<std::uint32_t>(patch), sun.direction, [&](const Edge& edge) {
        for (const Vector32 end : EdgeTracer(traced, sun.direction, edge, edges).run())
          trace_from_junction(traced, sun.direction, end, edges);
      });
    });
  }
  std::ranges::stable_sort(found, std::greater(), [](const ShadowEdge& edge) {
    return length(edge.line.to - edge.line.from);
  });
  found.resize(std::min(found.size(), most_edges));
  return found;
}

}  // namespace tessarun::radiosity
