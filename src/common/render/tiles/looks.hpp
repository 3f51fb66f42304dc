// What rays find on facets with a Finish. All renderers share this, compiled once.
#pragma once

#include "common/render/tiles/renderer.hpp"
#include "common/scene/glass.hpp"

namespace tessarun::render {

/// One point of a facet, from the side that a ray sees.
struct Look {
  Rgb albedo;
  Rgb emission;
  Rgb passed;          ///< The share of what lies behind.
  Vector32 normal;     ///< Of the front, if a map bends it, or else 0. Of any length.
  float openness = 1;  ///< The share of the ambient light that arrives.
};

/// Of a camera's ray. Requires a hit on a facet with a finish.
[[nodiscard]] Look look_at(const RenderContext& context, const scene::RayScene::Hit& hit,
                           Vector32 direction);

/// The looks of a packet, by channel and then by lane.
struct PacketLooks {
  using Column = std::array<float, scene::packet_size>;

  std::array<int, scene::packet_size> has_finish{};  ///< All bits set, or none.
  std::array<Column, 3> albedo{};
  std::array<Column, 3> emission{};
  std::array<Column, 3> passed{};
  std::array<Column, 3> normal{};
  Column openness{};
};

/// Fills in the lanes of a camera's packet that hit a finish. A hit on a hole moves on first.
void look_at(const RenderContext& context, RTCRayHit16& packet, PacketLooks& looks);

/// The share of a light that reaches `origin`, given what the ray to it hits first. The direction
/// ends at the light.
[[nodiscard]] Rgb passed_from(const RenderContext& context, Vector32 origin, Vector32 direction,
                              std::optional<scene::RayScene::Hit> hit);

/// Likewise for a packet of shadow rays that have not been cast yet, by channel and then by lane.
[[nodiscard]] std::array<PacketLooks::Column, 3> passed_from(const RenderContext& context,
                                                             RTCRayHit16& packet);

}  // namespace tessarun::render
