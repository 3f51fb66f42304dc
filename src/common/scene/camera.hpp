#pragma once

#include <cmath>
#include <numbers>

#include "common/scene/vector.hpp"

namespace tessarun::scene {

struct Camera {
  Vector position;
  Vector target;
  Vector up;
  double vertical_fov_degrees = 50;

  /// Half the height of the picture at a distance of 1.
  [[nodiscard]] double half_height() const {
    return std::tan(vertical_fov_degrees * std::numbers::pi / 360);
  }
};

/// Orthonormal, with right = forward x up.
struct CameraBasis {
  Vector right;
  Vector up;
  Vector forward;
};

/// Defined for every camera: one that looks along its `up` gets an arbitrary roll, and one that
/// stands on its target looks along -Z.
[[nodiscard]] inline CameraBasis basis_of(const Camera& camera) {
  const Vector sight = camera.target - camera.position;
  const Vector forward = length(sight) > 0 ? unit(sight) : Vector{0, 0, -1};
  const Vector side = cross(forward, camera.up);
  const Vector right = length(side) > 1e-6 * length(camera.up) ? unit(side) : tangent_of(forward);
  return {.right = right, .up = cross(right, forward), .forward = forward};
}

/// The directions from a camera through its picture, whose pixels are square.
class PixelRays {
 public:
  PixelRays(const Camera& camera, int width, int height) {
    const CameraBasis basis = basis_of(camera);
    const double pixel = 2 * camera.half_height() / height;
    across_ = basis.right * pixel;
    down_ = basis.up * -pixel;
    top_left_ = basis.forward - (across_ * width + down_ * height) / 2;
  }

  /// In pixels from the top left corner. The direction advances by 1 along the line of sight.
  [[nodiscard]] Vector through(double x, double y) const {
    return top_left_ + across_ * x + down_ * y;
  }

 private:
  Vector top_left_;
  Vector across_;
  Vector down_;
};

}  // namespace tessarun::scene
