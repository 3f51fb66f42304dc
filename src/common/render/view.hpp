#pragma once

#include "common/render/geometry.hpp"
#include "common/scene/camera.hpp"

namespace tessarun::render {

/// As KHR_lights_punctual recommends, a light gives
///   intensity * cos / d² * max(1 - (d / range)⁴, 0) * clamp(cone_scale * cos_axis + cone_offset)².
/// It is exactly 0 from its range on, so leaving it out there changes nothing.
struct Light {
  Vector32 position;
  float inverse_range_squared = 0;  ///< 0 if it never ends.
  Rgb intensity;
  float cone_scale = 0;  ///< 0 for a point light.
  Vector32 axis;
  float cone_offset = 1;
  std::int32_t mount = -1;  ///< Among the Geometry's luminaires, whose pattern then multiplies it.
};

/// The rays of a camera.
struct Lens {
  Vector32 eye;
  Vector32 top_left;
  Vector32 across;
  Vector32 down;

  /// In pixels. The direction advances by 1 along the line of sight.
  [[nodiscard]] Vector32 through(float x, float y) const {
    return top_left + across * x + down * y;
  }

  /// Where a point shows, in pixels. Nothing if it is not ahead.
  [[nodiscard]] std::optional<std::array<float, 2>> place_of(Vector32 point) const;
};

/// What changes from frame to frame.
struct View {
  Lens lens;
  std::vector<Light> lights;
  std::vector<scene::Transform> parts;

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_raw(archive, lens, lights, parts);
  }
};

[[nodiscard]] Lens lens_of(const scene::Camera& camera, int width, int height);

/// Removes the lights that reach nothing in a picture of this size.
void drop_unseen_lights(View& view, int width, int height);

}  // namespace tessarun::render
