#pragma once

#include <numbers>

#include "common/math/random.hpp"
#include "common/radiosity/problem.hpp"

namespace tessarun::radiosity {

/// A random direction above a surface, as likely as its cosine with the normal.
[[nodiscard]] inline Vector32 cosine_direction(Vector32 normal, KeyedRandom& random) {
  const auto radius_squared = static_cast<float>(random.unit());
  const auto angle = static_cast<float>(2 * std::numbers::pi * random.unit());
  const Vector32 tangent = tangent_of(normal);
  const Vector32 sideways = tangent * std::cos(angle) + cross(normal, tangent) * std::sin(angle);
  return sideways * std::sqrt(radius_squared) + normal * std::sqrt(1 - radius_squared);
}

}  // namespace tessarun::radiosity
