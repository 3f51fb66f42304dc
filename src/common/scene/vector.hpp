#pragma once

#include <algorithm>
#include <cmath>
#include <span>

namespace tessarun::scene {

/// A point, a direction or a colour. Products are by component.
template <class Real>
struct Triple {
  Real x = 0;
  Real y = 0;
  Real z = 0;

  [[nodiscard]] constexpr Real operator[](int axis) const {
    return axis == 0 ? x : axis == 1 ? y : z;
  }

  template <class Other>
  [[nodiscard]] constexpr Triple<Other> as() const {
    return {static_cast<Other>(x), static_cast<Other>(y), static_cast<Other>(z)};
  }

  constexpr Triple operator+(Triple other) const { return {x + other.x, y + other.y, z + other.z}; }
  constexpr Triple operator-(Triple other) const { return {x - other.x, y - other.y, z - other.z}; }
  constexpr Triple operator*(Triple other) const { return {x * other.x, y * other.y, z * other.z}; }
  constexpr Triple operator*(Real factor) const { return {x * factor, y * factor, z * factor}; }
  constexpr Triple operator/(Real divisor) const { return *this * (1 / divisor); }
  constexpr Triple operator-() const { return {-x, -y, -z}; }
  constexpr Triple& operator+=(Triple other) { return *this = *this + other; }
  bool operator==(const Triple&) const = default;

  friend constexpr Real dot(Triple a, Triple b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
  friend constexpr Triple cross(Triple a, Triple b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  }
  friend Real length(Triple a) { return std::sqrt(dot(a, a)); }
  friend Triple unit(Triple a) { return a / length(a); }
  friend constexpr Real sum(Triple a) { return a.x + a.y + a.z; }
  friend constexpr Real largest(Triple a) { return std::max({a.x, a.y, a.z}); }
  friend constexpr Triple lowest_of(Triple a, Triple b) {
    return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)};
  }
  friend constexpr Triple highest_of(Triple a, Triple b) { return -lowest_of(-a, -b); }
  friend bool is_finite(Triple a) {
    return std::isfinite(a.x) && std::isfinite(a.y) && std::isfinite(a.z);
  }
};

using Vector = Triple<double>;
using Vector32 = Triple<float>;
/// Linear, with Rec. 709 primaries.
using Rgb = Triple<float>;

[[nodiscard]] constexpr float luminance(Rgb colour) {
  return dot(colour, Rgb{0.2126F, 0.7152F, 0.0722F});
}

/// Any unit vector at right angles to the unit vector `normal`.
template <class Real>
[[nodiscard]] Triple<Real> tangent_of(Triple<Real> normal) {
  return unit(cross(
      normal, std::abs(normal.x) < Real{0.5} ? Triple<Real>{1, 0, 0} : Triple<Real>{0, 1, 0}));
}

/// A box along the axes. It starts empty.
template <class Real>
struct BasicBounds {
  Triple<Real> low{INFINITY, INFINITY, INFINITY};
  Triple<Real> high = -low;

  void include(Triple<Real> point) {
    low = lowest_of(low, point);
    high = highest_of(high, point);
  }
  [[nodiscard]] Triple<Real> centre() const { return (low + high) / 2; }
  [[nodiscard]] Real diagonal() const { return length(high - low); }
};

using Bounds = BasicBounds<double>;

[[nodiscard]] inline Bounds bounds_of(std::span<const Vector> points) {
  Bounds bounds;
  for (const Vector point : points) bounds.include(point);
  return bounds;
}

}  // namespace tessarun::scene
