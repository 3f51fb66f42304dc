#include "common/render/sequence/scene_probe.hpp"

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

scene::Bounds bounds_of_faces(const Geometry& geometry, const auto& counts) {
  scene::Bounds bounds;
  for (std::size_t face = 0; face < geometry.triangles.size(); ++face) {
    if (!counts(face)) continue;
    for (const Vector32 corner : geometry.triangles[face]) bounds.include(corner.as<double>());
  }
  return bounds;
}

void include_movement(const RenderScene& scene, scene::Bounds& bounds) {
  constexpr int poses = 12;
  const Geometry& geometry = scene.geometry;
  for (int pose = 0; pose <= poses && !scene.part_nodes.empty(); ++pose) {
    const std::vector<scene::Transform> moves = scene.moves_at(scene.rig.duration() * pose / poses);
    for (std::size_t face = geometry.part_starts.front(); face < geometry.facets.size(); ++face) {
      const scene::Transform move =
          scene.in_unit_space(moves[scene.part_nodes[geometry.facets[face].part - 1]]);
      for (const Vector32 corner : geometry.triangles[face]) {
        if (const Vector place = move.of_point(corner.as<double>()); length(place) < 1e3)
          bounds.include(place);
      }
    }
  }
}

/// A room, or else what stands on the ground, wherever it moves. Never flat, so that there is
/// space above a lone floor.
scene::Bounds subject_of(const RenderScene& scene, const scene::RayScene& rays) {
  const Geometry& geometry = scene.geometry;
  scene::Bounds context = bounds_of_faces(geometry, [](std::size_t) { return true; });
  if (!is_enclosed(rays, {context, scene.up})) {
    const double ground_area = 0.01 * context.diagonal() * context.diagonal();
    const scene::Bounds standing = bounds_of_faces(geometry, [&](std::size_t face) {
      return geometry.facets[face].area < ground_area ||
             std::abs(dot(geometry.facets[face].normal.as<double>(), scene.up)) < 0.99;
    });
    if (standing.low.x <= standing.high.x) context = standing;
    const scene::Bounds core =
        scene::core_of(3 * geometry.triangles.size(), [&](std::size_t corner, int axis) {
          return geometry.triangles[corner / 3][corner % 3][axis];
        });
    if (core.diagonal() < context.diagonal() / (geometry.is_baked ? 1.5 : 20)) context = core;
    include_movement(scene, context);
  }
  const Vector half = highest_of((context.high - context.low) / 2,
                                 Vector{1, 1, 1} * std::max(context.diagonal() / 25, 1e-6));
  return {context.centre() - half, context.centre() + half};
}

}  // namespace

SceneProbe::SceneProbe(const RenderScene& scene)
    : geometry_(scene.geometry),
      rays_(geometry_.triangles, Isa::portable, geometry_.part_starts),
      room_(subject_of(scene, rays_), scene.up),
      is_indoors_(is_enclosed(rays_, room_)) {
  // A solid box encloses its inside too, but shows it only the backs of its faces.
  int backs = 0;
  for (int turn = 0; turn < 16; ++turn) {
    backs += static_cast<int>(
        cast(room_.at(0.3, 0.2, 0.6), room_.heading(0.4 * turn, turn % 3 - 1)).is_back);
  }
  is_indoors_ &= backs < 12;
}

SceneProbe::Hit SceneProbe::cast(Vector from, Vector direction) const {
  const auto hit = rays_.first_hit(from.as<float>(), direction.as<float>(), 0, HUGE_VALF);
  if (!hit) return {};
  return {hit->distance, dot(geometry_.facets[hit->triangle].normal.as<double>(), direction) > 0};
}

bool SceneProbe::is_clear(Vector from, Vector to) const {
  return !rays_.is_blocked(from.as<float>(), (to - from).as<float>(), 0, 1);
}

}  // namespace tessarun::render
