#pragma once

#include <embree3/rtcore.h>

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "common/base/isa.hpp"
#include "common/scene/vector.hpp"

namespace tessarun::scene {

using Corners32 = std::array<Vector32, 3>;

inline constexpr int packet_size = 16;
inline constexpr std::uint32_t no_triangle = RTC_INVALID_GEOMETRY_ID;

/// Triangles to cast rays at, from any number of threads. Rays hit both sides, and none slips
/// between two triangles that share an edge. The same triangles and instruction set give the same
/// answers on every rank.
class RayScene {
 public:
  /// The point hit is (1 - u - v) * corner 0 + u * corner 1 + v * corner 2.
  struct Hit {
    std::uint32_t triangle;
    float distance;  ///< In lengths of the ray's direction.
    float u;
    float v;
  };

  enum class Rays : std::uint8_t { scattered, coherent };

  RayScene(std::span<const Corners32> triangles, Isa isa);

  [[nodiscard]] std::optional<Hit> first_hit(Vector32 origin, Vector32 direction, float from,
                                             float to) const;
  [[nodiscard]] bool is_blocked(Vector32 origin, Vector32 direction, float from, float to) const;

  // In a packet, set each ray's origin, direction, tnear and tfar; a negative tfar leaves it out.

  /// Sets hit.primID, or no_triangle, and for hits also ray.tfar, hit.u and hit.v.
  void intersect(RTCRayHit16& packet, Rays rays) const;
  /// Makes tfar negative for the rays that are blocked.
  void occlude(RTCRay16& packet, Rays rays) const;

  /// Visits at least the triangles within `radius` of `centre`, in no particular order.
  void visit_near(Vector32 centre, float radius,
                  const std::function<void(std::uint32_t)>& visit) const;

 private:
  std::unique_ptr<RTCDeviceTy, decltype(&rtcReleaseDevice)> device_;
  std::unique_ptr<RTCSceneTy, decltype(&rtcReleaseScene)> scene_;
};

}  // namespace tessarun::scene
