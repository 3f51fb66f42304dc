#include "common/scene/framing.hpp"

#include <array>
#include <vector>

#include "common/system/contract.hpp"

namespace tessarun::scene {
namespace {

/// The box of all but one in `outliers` of the vertices on each side.
Bounds box_without(std::span<const Vector> vertices, std::size_t outliers) {
  std::array<double, 3> low{};
  std::array<double, 3> high{};
  std::vector<double> values(vertices.size());
  const auto ranked = [&](std::size_t rank) {
    std::ranges::nth_element(values, values.begin() + static_cast<std::ptrdiff_t>(rank));
    return values[rank];
  };
  for (int axis = 0; axis < 3; ++axis) {
    std::ranges::transform(vertices, values.begin(), [&](Vector at) { return at[axis]; });
    low[axis] = ranked(values.size() / outliers);
    high[axis] = ranked(values.size() - 1 - values.size() / outliers);
  }
  return {{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
}

}  // namespace

Bounds core_of(std::span<const Vector> vertices) {
  TESSARUN_EXPECTS(!vertices.empty());
  const Bounds most = box_without(vertices, 50);
  const Bounds half = box_without(vertices, 3);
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
