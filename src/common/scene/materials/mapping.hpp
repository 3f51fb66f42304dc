#pragma once

#include "common/scene/materials/surface.hpp"

namespace tessarun::scene {

/// The shares of a triangle's corners in a point of its plane.
using Weights = std::array<double, 3>;

[[nodiscard]] inline Weights weights_at(const std::array<Vector, 3>& corners, Vector point) {
  const auto [a, b, c] = corners;
  const Vector span = cross(b - a, c - a);
  const double u = dot(cross(point - a, c - a), span) / dot(span, span);
  const double v = dot(cross(b - a, point - a), span) / dot(span, span);
  return {1 - u - v, u, v};
}

[[nodiscard]] inline Place blend(const std::array<Place, 3>& places, const Weights& weights) {
  Place place{};
  for (std::size_t axis = 0; axis < place.size(); ++axis)
    place[axis] = static_cast<float>(places[0][axis] * weights[0] + places[1][axis] * weights[1] +
                                     places[2][axis] * weights[2]);
  return place;
}

[[nodiscard]] inline Vector32 blend(const std::array<Vector32, 3>& values, const Weights& weights) {
  return (values[0].as<double>() * weights[0] + values[1].as<double>() * weights[1] +
          values[2].as<double>() * weights[2])
      .as<float>();
}

[[nodiscard]] inline Rgba blend(const std::array<Rgba, 3>& tints, const Weights& weights) {
  const auto& [a, b, c] = tints;
  return {blend({a.colour, b.colour, c.colour}, weights),
          static_cast<float>(a.alpha * weights[0] + b.alpha * weights[1] + c.alpha * weights[2])};
}

/// How a surface's textures and the vertex colours lie on a triangle of the file. The pieces that
/// the triangle is cut into share it.
struct Mapping {
  std::array<Vector, 3> corners;
  std::array<Place, 3> places{};
  std::array<Rgba, 3> tints;
  std::uint32_t surface = 0;
  bool has_places = false;

  [[nodiscard]] Rgba mean_tint() const { return blend(tints, {1.0 / 3, 1.0 / 3, 1.0 / 3}); }
};

/// The part of a face that one sample of a picture covers, in texture coordinates.
struct Footprint {
  Place centre{};
  Place across{};  ///< To the next sample's centre.
  Place down{};
};

/// How a ray meets a triangle, in single precision.
struct Incidence {
  Vector32 direction;
  float distance = 0;  ///< In lengths of the direction.
  /// How the direction changes to the next sample across and down. 0 for a ray without width.
  std::array<Vector32, 2> spread{};
};

/// The gradients in space of the weights of a triangle's second and third corners.
[[nodiscard]] inline std::array<Vector32, 2> gradients_of(const std::array<Vector, 3>& corners) {
  const auto [a, b, c] = corners;
  const Vector span = cross(b - a, c - a);
  return {(cross(c - a, span) / dot(span, span)).as<float>(),
          (cross(span, b - a) / dot(span, span)).as<float>()};
}

/// By ray differentials (Igehy, 1999), at the point whose last two weights are `u` and `v`.
[[nodiscard]] inline Footprint footprint_of(const std::array<Place, 3>& places,
                                            const std::array<Vector32, 2>& gradients,
                                            Vector32 normal, const Incidence& ray, float u,
                                            float v) {
  const auto step_for = [&](Vector32 turn) {
    const Vector32 step =
        (turn - ray.direction * (dot(normal, turn) / dot(normal, ray.direction))) * ray.distance;
    const double along_u = dot(gradients[0], step);
    const double along_v = dot(gradients[1], step);
    return blend(places, {-along_u - along_v, along_u, along_v});
  };
  return {blend(places, {1.0 - u - v, u, v}), step_for(ray.spread[0]), step_for(ray.spread[1])};
}

}  // namespace tessarun::scene
