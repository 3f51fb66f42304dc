#pragma once

#include <array>
#include <span>

#include "common/render/view.hpp"
#include "common/scene/framing.hpp"

namespace tessarun::render {

/// The state of the camera and the lights, which is all that the axis forest sees. Places are
/// from the centre of the scene's detail, in its diagonals.
struct ViewFeatures {
  static constexpr std::array names{"camera x",       "camera y",       "camera z",
                                    "heading x",      "heading y",      "heading z",
                                    "light centre x", "light centre y", "light centre z",
                                    "last light x",   "last light y",   "last light z"};

  Vector32 position;
  Vector32 heading;
  Vector32 light_centre;
  Vector32 last_light;

  [[nodiscard]] auto values() const {
    return std::bit_cast<std::array<float, names.size()>>(*this);
  }

  /// Whether the camera has jumped, so that the frame before says little about this one.
  [[nodiscard]] bool is_cut_from(const ViewFeatures& before) const {
    return length(position - before.position) > 0.06F || dot(heading, before.heading) < 0.96F;
  }
};

[[nodiscard]] inline ViewFeatures view_features_of(const scene::Camera& camera,
                                                   std::span<const Light> lights,
                                                   const scene::Room& room) {
  const auto placed = [&](Vector point) {
    return ((point - room.centre) / (2 * length(room.half_size))).as<float>();
  };
  ViewFeatures view_features{placed(camera.position), basis_of(camera).forward.as<float>()};
  if (lights.empty()) return view_features;
  Vector total;
  for (const Light& light : lights) total += light.position.as<double>();
  view_features.light_centre = placed(total / static_cast<double>(lights.size()));
  view_features.last_light = placed(lights.back().position.as<double>());
  return view_features;
}

}  // namespace tessarun::render
