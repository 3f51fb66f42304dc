#pragma once

#if TESSARUN_EMBREE_VERSION >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "common/scene/transform.hpp"
#include "common/system/isa.hpp"

namespace tessarun::scene {

using Corners32 = std::array<Vector32, 3>;

inline constexpr int packet_size = 16;
/// Times the distance of a hit, it clears the rounding errors of that distance.
inline constexpr float past_a_hit = 1.000002F;
inline constexpr std::uint32_t no_triangle = RTC_INVALID_GEOMETRY_ID;

[[nodiscard]] inline Vector32 direction_of(const RTCRay16& rays, int lane) {
  return {rays.dir_x[lane], rays.dir_y[lane], rays.dir_z[lane]};
}

inline void aim(RTCRay16& rays, int lane, Vector32 direction, float end) {
  rays.dir_x[lane] = direction.x;
  rays.dir_y[lane] = direction.y;
  rays.dir_z[lane] = direction.z;
  rays.tnear[lane] = 0;
  rays.tfar[lane] = end;
}

inline void set_origin(RTCRay16& rays, int lane, Vector32 origin) {
  rays.org_x[lane] = origin.x;
  rays.org_y[lane] = origin.y;
  rays.org_z[lane] = origin.z;
}

/// Triangles to cast rays at, from any number of threads. Rays hit both sides. The same triangles
/// and instruction set give the same answers on every rank.
class RayScene {
 public:
  /// The point hit is (1 - u - v) * corner 0 + u * corner 1 + v * corner 2.
  struct Hit {
    std::uint32_t triangle;
    float distance;  ///< In lengths of the ray's direction.
    float u;
    float v;

    /// Where the ray starts again, to find the next face and no neighbour of this one.
    [[nodiscard]] float beyond() const { return distance * past_a_hit + 1e-30F; }
  };

  /// `fronts` are coherent, and pass through the backs of faces.
  enum class Rays : std::uint8_t { scattered, coherent, fronts };

  /// In a `watertight` scene, no ray slips between two triangles that share an edge. A `quick` one
  /// is a third faster, but takes no `fronts`, and its triangles must overlap by a rounding error.
  /// A `hasty` one is like that, but built sooner and slower to trace: it is for few rays.
  enum class Build : std::uint8_t { watertight, quick, hasty };

  /// A triangle that stops only some rays. Which ones depends on their ids and its key, so the two
  /// sides of one face stop the same rays if they share a key.
  struct Veil {
    float coverage = 1;
    std::uint32_t key = 0;
  };

  /// `veils` is empty or has one for each triangle, and then there may be no parts.
  /// A part that can move begins at each of `part_starts`, in rising order, and runs to the next.
  RayScene(std::span<const Corners32> triangles, Isa isa,
           std::span<const std::uint32_t> part_starts = {}, Build build = Build::watertight,
           std::vector<Veil> veils = {});

  [[nodiscard]] bool has_veils() const { return !veils_.empty(); }

  /// One transform for each part, from where it was given. One that is flat or not finite hides its
  /// part. No ray may be under way.
  void move_parts(std::span<const Transform> transforms);

  [[nodiscard]] std::optional<Hit> first_hit(Vector32 origin, Vector32 direction, float from,
                                             float to, std::uint32_t id = 0,
                                             Rays rays = Rays::scattered) const;
  [[nodiscard]] bool is_blocked(Vector32 origin, Vector32 direction, float from, float to,
                                std::uint32_t id = 0) const;

  /// The share of the directions from `point` in which there is a face.
  [[nodiscard]] double enclosure(Vector32 point) const;

  // In a packet, set each ray's origin, direction, tnear and tfar; a negative tfar leaves it out.

  /// Sets hit.primID, or no_triangle, and for hits also ray.tfar, hit.u, hit.v and hit.Ng,
  /// the normal from before any move.
  void intersect(RTCRayHit16& packet, Rays rays) const;
  /// Makes tfar negative for the rays that are blocked.
  void occlude(RTCRay16& packet, Rays rays) const;

  /// Visits at least the triangles within `radius` of `centre`, in no particular order.
  /// Requires a scene without parts.
  void visit_near(Vector32 centre, float radius,
                  const std::function<void(std::uint32_t)>& visit) const;

 private:
  using SceneHandle = std::unique_ptr<RTCSceneTy, decltype(&rtcReleaseScene)>;

  [[nodiscard]] SceneHandle scene_of(std::span<const Corners32> triangles);
  [[nodiscard]] std::uint32_t triangle_of(std::uint32_t instance, std::uint32_t primitive) const {
    return instance == RTC_INVALID_GEOMETRY_ID ? primitive : part_starts_[instance - 1] + primitive;
  }

  Build build_;
  std::vector<Veil> veils_;
  std::vector<std::uint32_t> part_starts_;
  std::unique_ptr<RTCDeviceTy, decltype(&rtcReleaseDevice)> device_;
  SceneHandle scene_;
};

[[nodiscard]] inline std::optional<RayScene::Hit> hit_of(const RTCRayHit16& packet, int lane) {
  if (packet.hit.primID[lane] == no_triangle) return std::nullopt;
  return RayScene::Hit{packet.hit.primID[lane], packet.ray.tfar[lane], packet.hit.u[lane],
                       packet.hit.v[lane]};
}

}  // namespace tessarun::scene
