#include "common/scene/framing.hpp"

#include <array>
#include <bit>
#include <vector>

#include "common/system/contract.hpp"

namespace tessarun::scene {
namespace {

/// The boxes of all but one in 50, and of all but one in 3, of the vertices on each side.
std::array<Bounds, 2> inner_boxes(std::ptrdiff_t count, const CoordinateOf& coordinate_of) {
  std::array<std::array<double, 3>, 4> sides{};
  std::vector<double> values(count);
  for (int axis = 0; axis < 3; ++axis) {
    for (std::size_t vertex = 0; vertex < values.size(); ++vertex)
      values[vertex] = coordinate_of(vertex, axis);
    // Each search leaves the later ones a part of the values.
    const auto ranked = [&](std::ptrdiff_t first, std::ptrdiff_t rank, std::ptrdiff_t end) {
      std::nth_element(values.begin() + first, values.begin() + rank, values.begin() + end);
      return values[rank];
    };
    sides[1][axis] = ranked(0, count / 3, count);
    sides[0][axis] = ranked(0, count / 50, count / 3 + 1);
    sides[2][axis] = ranked(count / 3, count - 1 - count / 3, count);
    sides[3][axis] = ranked(count - 1 - count / 3, count - 1 - count / 50, count);
  }
  const auto corner = [&](int side) { return std::bit_cast<Vector>(sides[side]); };
  return {{{corner(0), corner(3)}, {corner(1), corner(2)}}};
}

}  // namespace

Bounds core_of(std::span<const Vector> vertices) {
  return core_of(vertices.size(),
                 [&](std::size_t vertex, int axis) { return vertices[vertex][axis]; });
}

Bounds core_of(std::size_t vertices, const CoordinateOf& coordinate_of) {
  TESSARUN_EXPECTS(vertices > 0);
  const auto [most, half] = inner_boxes(static_cast<std::ptrdiff_t>(vertices), coordinate_of);
  if (half.diagonal() == 0 || half.diagonal() > most.diagonal() / 12) return most;
  const Vector margin = (half.high - half.low) * 0.7;
  return {half.low - margin, half.high + margin};
}

Room::Room(const Bounds& bounds, Vector up_axis)
    : centre(bounds.centre()),
      up(up_axis),
      east(up.x == 0 ? Vector{1, 0, 0} : Vector{0, 1, 0}),
      north(cross(up, east)),
      half_size((bounds.high - bounds.low) / 2) {}

Vector Room::heading(double azimuth, double elevation) const {
  return (east * std::sin(azimuth) - north * std::cos(azimuth)) * std::cos(elevation) +
         up * std::sin(elevation);
}

Camera Room::seen_from(double azimuth, double elevation, double aspect) const {
  const Vector outward = heading(azimuth, elevation);
  Camera camera{centre + outward, centre, up, outdoor_fov_degrees};
  const CameraBasis basis = basis_of(camera);
  double distance = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const auto sign = [&](int bit) { return (corner & bit) != 0 ? 1.0 : -1.0; };
    const Vector offset = half_size * Vector{sign(1), sign(2), sign(4)};
    const double reach =
        std::max(std::abs(dot(offset, basis.up)), std::abs(dot(offset, basis.right)) / aspect);
    distance = std::max(distance, dot(offset, outward) + 1.04 * reach / camera.half_height());
  }
  if (distance > 0) camera.position = centre + outward * distance;
  return camera;
}

}  // namespace tessarun::scene
