#include "common/render/set/scout.hpp"

namespace tessarun::render {
namespace {

/// Asks at several places, since one may lie inside a piece of furniture.
bool is_enclosed(const scene::RayScene& rays, const scene::Room& room) {
  int enclosed = 0;
  for (const double east : {-0.6, 0.6}) {
    for (const double north : {-0.6, 0.6}) {
      enclosed += static_cast<int>(rays.enclosure(room.at(east, north, 0.6).as<float>()) > 0.7);
    }
  }
  return enclosed >= 3;
}

std::vector<Vector> vertices_of(const Scenery& scenery,
                                const std::function<bool(std::size_t)>& counts) {
  std::vector<Vector> vertices;
  for (std::size_t face = 0; face < scenery.triangles.size(); ++face) {
    for (int corner = 0; corner < 3 && counts(face); ++corner)
      vertices.push_back(scenery.triangles[face][corner].as<double>());
  }
  return vertices;
}

void include_movement(const Set& set, scene::Bounds& bounds) {
  constexpr int poses = 12;
  const Scenery& scenery = set.scenery;
  for (int pose = 0; pose <= poses && !set.part_nodes.empty(); ++pose) {
    const std::vector<scene::Transform> moves = set.moves_at(set.rig.duration() * pose / poses);
    for (std::size_t face = scenery.part_starts.front(); face < scenery.facets.size(); ++face) {
      const scene::Transform move =
          set.in_unit_space(moves[set.part_nodes[scenery.facets[face].part - 1]]);
      for (const Vector32 corner : scenery.triangles[face]) {
        if (const Vector place = move.of_point(corner.as<double>()); length(place) < 1e3)
          bounds.include(place);
      }
    }
  }
}

/// A room, or else what stands on the ground, wherever it moves. Never flat, so that there is
/// space above a lone floor.
scene::Bounds subject_of(const Set& set, const scene::RayScene& rays) {
  const Scenery& scenery = set.scenery;
  const std::vector<Vector> all = vertices_of(scenery, [](std::size_t) { return true; });
  scene::Bounds subject = bounds_of(all);
  if (!is_enclosed(rays, {subject, set.up})) {
    const double ground_area = 0.01 * subject.diagonal() * subject.diagonal();
    const std::vector<Vector> standing = vertices_of(scenery, [&](std::size_t face) {
      return scenery.facets[face].area < ground_area ||
             std::abs(dot(scenery.facets[face].normal.as<double>(), set.up)) < 0.99;
    });
    if (!standing.empty()) subject = bounds_of(standing);
    const scene::Bounds core = scene::core_of(all);
    if (core.diagonal() < subject.diagonal() / (scenery.is_baked ? 1.5 : 20)) subject = core;
    include_movement(set, subject);
  }
  const Vector half = highest_of((subject.high - subject.low) / 2,
                                 Vector{1, 1, 1} * std::max(subject.diagonal() / 25, 1e-6));
  return {subject.centre() - half, subject.centre() + half};
}

}  // namespace

Scout::Scout(const Set& set)
    : scenery_(set.scenery),
      rays_(scenery_.triangles, Isa::portable, scenery_.part_starts),
      room_(subject_of(set, rays_), set.up),
      is_indoors_(is_enclosed(rays_, room_)) {
  // A solid box encloses its inside too, but shows it only the backs of its faces.
  int backs = 0;
  for (int turn = 0; turn < 16; ++turn) {
    backs += static_cast<int>(
        look(room_.at(0.3, 0.2, 0.6), room_.heading(0.4 * turn, turn % 3 - 1)).is_back);
  }
  is_indoors_ &= backs < 12;
}

Scout::Sighting Scout::look(Vector from, Vector direction) const {
  const auto hit = rays_.first_hit(from.as<float>(), direction.as<float>(), 0, HUGE_VALF);
  if (!hit) return {};
  return {hit->distance, dot(scenery_.facets[hit->triangle].normal.as<double>(), direction) > 0};
}

bool Scout::is_clear(Vector from, Vector to) const {
  return !rays_.is_blocked(from.as<float>(), (to - from).as<float>(), 0, 1);
}

}  // namespace tessarun::render
