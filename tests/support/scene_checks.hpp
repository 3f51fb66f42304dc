#pragma once

#include <gmock/gmock.h>

#include <string>
#include <string_view>

#include "common/scene/scene.hpp"

namespace tessarun::test {

/// A PPM file. sRGB 188 is 0.502886 in linear light.
inline constexpr std::string_view two_pixel_image{"P6 2 1 255\n\xFF\xBC\xFF\xFF\0\0", 17};
inline constexpr scene::Rgb two_pixel_mean{1, 0.251443F, 0.5F};

/// The sum of each triangle's area times its normal, which tells the winding too.
[[nodiscard]] inline scene::Vector area_vector(const scene::Scene& scene) {
  scene::Vector total;
  for (const scene::Triangle& triangle : scene.triangles) total += triangle.span() / 2;
  return total;
}

[[nodiscard]] inline scene::Material material_of(const scene::Scene& scene,
                                                 std::size_t triangle = 0) {
  return scene.materials.at(scene.triangles.at(triangle).material);
}

template <class Real>
[[nodiscard]] auto is_near(scene::Triple<Real> expected) {
  const auto near = [](double value) {
    return testing::ResultOf([](double actual) { return actual; },
                             testing::DoubleNear(value, 1e-5 * (1 + std::abs(value))));
  };
  return testing::FieldsAre(near(expected.x), near(expected.y), near(expected.z));
}

[[nodiscard]] inline auto has_note(const std::string& words) {
  return testing::Field(&scene::Scene::notes, testing::Contains(testing::HasSubstr(words)));
}

}  // namespace tessarun::test
