#include "common/render/set/scout.hpp"

namespace tessarun::render {
namespace {

/// Never flat, so that there is room above a lone floor.
scene::Bounds roomy_core_of(const Scenery& scenery) {
  std::vector<Vector> vertices;
  for (const scene::Corners32& face : scenery.triangles) {
    for (const Vector32 corner : face) vertices.push_back(corner.as<double>());
  }
  const scene::Bounds core = scene::core_of(vertices);
  const Vector half = highest_of((core.high - core.low) / 2,
                                 Vector{1, 1, 1} * std::max(core.diagonal() / 25, 1e-6));
  return {core.centre() - half, core.centre() + half};
}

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

}  // namespace

Scout::Scout(const Set& set)
    : scenery_(set.scenery),
      rays_(scenery_.triangles, Isa::portable, scenery_.part_starts),
      room_(roomy_core_of(scenery_), set.up),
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
