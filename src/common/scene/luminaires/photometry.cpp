#include "common/scene/luminaires/photometry.hpp"

#include <numbers>
#include <optional>

namespace tessarun::scene {
namespace {

constexpr float degrees_per_radian = 180 / std::numbers::pi_v<float>;

/// A place between two of a list's angles.
struct Between {
  std::size_t first = 0;
  std::size_t second = 0;
  float share = 0;  ///< Of the second.
};

/// At the first of the `images` that lies among the angles.
std::optional<Between> place_among(const std::vector<float>& angles,
                                   std::initializer_list<float> images) {
  constexpr float rounding = 1e-3F;
  for (const float angle : images) {
    if (!(angle >= angles.front() - rounding && angle <= angles.back() + rounding)) continue;
    if (angles.size() == 1) return Between{};
    const std::size_t second =
        std::upper_bound(angles.begin() + 1, angles.end() - 1, angle) - angles.begin();
    const float share = (angle - angles[second - 1]) / (angles[second] - angles[second - 1]);
    return Between{second - 1, second, std::clamp(share, 0.0F, 1.0F)};
  }
  return std::nullopt;
}

/// The mirror images are in an order in which the first that fits a range is the one it means.
Between place_around(const std::vector<float>& planes, float angle) {
  if (planes.size() == 1) return {};
  if (planes.back() - planes.front() <= 180) {
    return place_among(planes,
                       {angle, angle - 360, 360 - angle, 180 - angle, 540 - angle, angle - 180})
        .value_or(Between{});
  }
  const float gap = planes.front() + 360 - planes.back();
  const float past = angle - planes.back() + (angle < planes.back() ? 360.0F : 0.0F);
  return place_among(planes, {angle, angle - 360})
      .value_or(Between{planes.size() - 1, 0, gap > 0 ? past / gap : 0});
}

}  // namespace

float Photometry::towards(Vector32 direction) const {
  const auto angle = [](float opposite, float adjacent) {
    return std::atan2(opposite, adjacent) * degrees_per_radian;
  };
  const auto [x, y, z] = direction;
  std::optional<Between> up;
  std::optional<Between> across;
  if (type == Type::c) {
    const float around = angle(y, x);
    up = place_among(verticals, {angle(std::sqrt(x * x + y * y), -z)});
    across = place_around(horizontals, around < 0 ? around + 360 : around);
  } else {
    const float vertical = angle(x, type == Type::a ? std::sqrt(y * y + z * z) : -z);
    const float horizontal = angle(y, type == Type::b ? std::sqrt(x * x + z * z) : -z);
    up = place_among(verticals, {vertical, verticals.front() == 0 ? -vertical : vertical});
    across =
        place_among(horizontals, {horizontal, horizontals.front() == 0 ? -horizontal : horizontal});
  }
  if (!up || !across) return 0;
  const auto in_plane = [&](std::size_t plane) {
    const float* const row = &candelas[plane * verticals.size()];
    return row[up->first] + (row[up->second] - row[up->first]) * up->share;
  };
  const float first = in_plane(across->first);
  return first + (in_plane(across->second) - first) * across->share;
}

double Photometry::lumens() const {
  constexpr int rings = 360;
  constexpr int steps = 72;
  constexpr double pi = std::numbers::pi;
  double total = 0;
  for (int ring = 0; ring < rings; ++ring) {
    const double from_aim = (ring + 0.5) * pi / rings;
    for (int step = 0; step < steps; ++step) {
      const double around = (step + 0.5) * 2 * pi / steps;
      const double radius = std::sin(from_aim);
      total += radius * towards(Vector{radius * std::cos(around), radius * std::sin(around),
                                       -std::cos(from_aim)}
                                    .as<float>());
    }
  }
  return total * 2 * pi * pi / (rings * steps);
}

float Photometry::factor_at_tilt(float degrees) const {
  if (tilts.empty()) return 1;
  const Between place =
      place_among(tilts, {std::clamp(degrees, tilts.front(), tilts.back())}).value_or(Between{});
  return std::lerp(tilt_factors[place.first], tilt_factors[place.second], place.share);
}

}  // namespace tessarun::scene
