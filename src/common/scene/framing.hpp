#pragma once

// For choosing cameras.

#include <functional>
#include <span>

#include "common/scene/camera.hpp"

namespace tessarun::scene {

inline constexpr double indoor_fov_degrees = 62;
inline constexpr double outdoor_fov_degrees = 40;

/// Where the detail is, which leaves out a wide, plain ground. Requires a vertex.
[[nodiscard]] Bounds core_of(std::span<const Vector> vertices);
using CoordinateOf = std::function<double(std::size_t vertex, int axis)>;
[[nodiscard]] Bounds core_of(std::size_t vertices, const CoordinateOf& coordinate_of);

/// A box as one who stands upright sees it: its centre, and from there to three of its sides.
struct Room {
  Vector centre;
  Vector up;
  Vector east;
  Vector north;
  Vector half_size;

  Room(const Bounds& bounds, Vector up_axis);

  /// Each coordinate runs from -1 to 1 within the box.
  [[nodiscard]] Vector at(double eastward, double northward, double upward) const {
    return centre + (east * eastward + north * northward + up * upward) * half_size;
  }

  /// A unit vector. Azimuth 0 is south.
  [[nodiscard]] Vector heading(double azimuth, double elevation) const;

  /// Faces the centre from just far enough for the whole box to be in a picture that is `aspect`
  /// times as wide as it is high.
  [[nodiscard]] Camera seen_from(double azimuth, double elevation, double aspect) const;
};

}  // namespace tessarun::scene
