// Few paths find a window by chance, so each vertex also aims a ray through a pane, and the balance
// heuristic (Veach and Guibas, 1995) weighs the two ways. An opening without glass is found by
// chance alone.

#include "common/radiosity/annual/paths.hpp"

namespace tessarun::radiosity {
namespace {

/// A path that carries less than this is ended, or made this strong.
constexpr float roulette_level = 0.25F;
constexpr int most_bounces = 200;

}  // namespace

std::optional<PathTracer::Vertex> PathTracer::step(const Vertex& vertex, const Numbers& numbers,
                                                   std::vector<Escape>& escapes) {
  aim_through_pane(vertex, numbers[2], numbers[3], escapes);
  return go_on(vertex, numbers[0], numbers[1], escapes);
}

void PathTracer::follow(Vertex vertex, std::vector<Escape>& escapes) {
  for (int bounce = 0; bounce < most_bounces; ++bounce) {
    const Numbers numbers{draw(), draw(), draw(), draw()};
    aim_through_pane(vertex, numbers[2], numbers[3], escapes);
    const float survival = std::min(largest(vertex.carried) / roulette_level, 1.0F);
    if (draw() >= survival) return;
    vertex.carried = vertex.carried / survival;
    const std::optional<Vertex> next = go_on(vertex, numbers[0], numbers[1], escapes);
    if (!next) return;
    vertex = *next;
  }
}

std::optional<PathTracer::Vertex> PathTracer::go_on(const Vertex& vertex, float spread, float turn,
                                                    std::vector<Escape>& escapes) {
  const Vector32 direction =
      cosine_direction(vertex.normal, spread, 2 * std::numbers::pi_v<float> * turn);
  const auto hit =
      traced_.opaque().first_hit(vertex.position, direction, 0, far_away, ray_id(random_));
  const TracedScene::Passage passage =
      traced_.passage(vertex.position, direction, hit ? hit->distance : far_away);
  ++rays_;
  if (!hit) {
    escapes.push_back(escape_of(vertex, direction, passage));
    return std::nullopt;
  }
  const Problem& problem = traced_.problem();
  const Vector32 normal = problem.patches[hit->triangle].normal;
  const float facing = dot(normal, direction);
  // Back along the ray, which stays on this side of every other face too.
  const float retreat = std::min(hit->distance / 2, ray_gap / std::abs(facing));
  return Vertex{vertex.position + direction * (hit->distance - retreat),
                facing < 0 ? normal : -normal,
                vertex.carried * passage.share * problem.material_of(hit->triangle).reflectance};
}

void PathTracer::aim_through_pane(const Vertex& vertex, float first, float second,
                                  std::vector<Escape>& escapes) {
  if (portals_.empty()) return;
  const std::uint32_t pane = portals_.pick(first);
  const auto& [a, b, c] = traced_.problem().panes[pane].corners;
  const Vector32 direction =
      unit(a + (b - a + (c - b) * first) * std::sqrt(second) - vertex.position);
  if (!(dot(direction, vertex.normal) > 0)) return;
  ++rays_;
  if (traced_.opaque().is_blocked(vertex.position, direction, 0, far_away, ray_id(random_))) return;
  const TracedScene::Passage passage = traced_.passage(vertex.position, direction, far_away);
  // A direction belongs to the first pane on it.
  if (passage.first_pane == pane) escapes.push_back(escape_of(vertex, direction, passage));
}

PathTracer::Escape PathTracer::escape_of(const Vertex& vertex, Vector32 direction,
                                         const TracedScene::Passage& passage) const {
  double weight = luminance(vertex.carried * passage.share);
  if (const float chance = portals_.chance_of(passage.first_pane); chance > 0) {
    const auto& [a, b, c] = traced_.problem().panes[passage.first_pane].corners;
    // Both densities, times the pane's area as the ray sees it.
    const double by_chance = dot(direction, vertex.normal) / daylight::pi *
                             std::abs(dot(cross(b - a, c - a), direction)) / 2;
    const double by_aim = chance * passage.distance * passage.distance;
    if (by_aim > 0) weight *= by_chance / (by_chance + by_aim);
  }
  const std::size_t patch =
      patches_.patch_of(year_.compass.on_site(direction.as<double>()).as<float>());
  return {static_cast<std::uint32_t>(patch), static_cast<float>(weight), passage.first_pane};
}

}  // namespace tessarun::radiosity
