#include "common/render/view.hpp"

namespace tessarun::render {

std::optional<std::array<float, 2>> Lens::place_of(Vector32 point) const {
  const Vector32 ahead = cross(across, down);
  const float depth = dot(point - eye, ahead) / dot(top_left, ahead);
  const Vector32 offset = (point - eye) / depth - top_left;
  const std::array place{dot(offset, across) / dot(across, across),
                         dot(offset, down) / dot(down, down)};
  return depth > 0 && std::isfinite(place[0] + place[1]) ? std::optional(place) : std::nullopt;
}

Lens lens_of(const scene::Camera& camera, int width, int height) {
  const scene::PixelRays rays(camera, width, height);
  const Vector top_left = rays.through(0, 0);
  return {.eye = camera.position.as<float>(),
          .top_left = top_left.as<float>(),
          .across = (rays.through(1, 0) - top_left).as<float>(),
          .down = (rays.through(0, 1) - top_left).as<float>()};
}

void drop_unseen_lights(View& view, int width, int height) {
  const Lens& lens = view.lens;
  const auto right = static_cast<float>(width);
  const auto bottom = static_cast<float>(height);
  const std::array corners{lens.through(0, 0), lens.through(0, bottom), lens.through(right, bottom),
                           lens.through(right, 0)};
  std::array<Vector32, 4> outwards;
  for (int side = 0; side < 4; ++side) {
    outwards[side] =
        unit(cross(corners[side].as<double>(), corners[(side + 1) % 4].as<double>())).as<float>();
  }
  std::erase_if(view.lights, [&](const Light& light) {
    float outside = 0;
    for (const Vector32 outward : outwards)
      outside = std::max(outside, dot(light.position - lens.eye, outward));
    return outside * outside * light.inverse_range_squared > 1.01F;
  });
}

}  // namespace tessarun::render
