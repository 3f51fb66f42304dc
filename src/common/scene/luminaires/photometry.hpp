#pragma once

#include <array>
#include <vector>

#include "common/scene/vector.hpp"
#include "common/store/raw_vector.hpp"

namespace tessarun::scene {

/// A luminaire's candelas by direction, in its own frame: it points along -z, its 0-degree plane is
/// along +x, and its 90-degree plane along +y.
struct Photometry {
  /// As in IES LM-63. C has its poles on the aim, and the floodlights' A and B have them across it.
  enum class Type : std::uint8_t { a, b, c };

  Type type = Type::c;
  // Rising, in degrees. Where they cover only a part of the sphere, symmetry gives the rest.
  std::vector<float> verticals;
  std::vector<float> horizontals;
  std::vector<float> candelas;  ///< For each horizontal angle, all the vertical ones.
  /// Of the luminous opening, along x and y, in metres.
  double length = 0;
  double width = 0;
  /// How the output changes as the lamp is tilted, by rising degrees. May be empty.
  std::vector<float> tilts;
  std::vector<float> tilt_factors;

  [[nodiscard]] float towards(Vector32 direction) const;
  [[nodiscard]] double lumens() const;
  [[nodiscard]] float factor_at_tilt(float degrees) const;

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_raw(archive, type, verticals, horizontals, candelas);
  }
};

/// The directions of a scene's luminaires. Each Lamp of one names its mount.
struct Luminaires {
  struct Mount {
    std::uint32_t photometry = 0;
    float inverse_mean = 1;  ///< Of its candelas over the sphere.
    std::array<Vector32, 3> axes;
  };

  std::vector<Photometry> photometries;
  std::vector<Mount> mounts;

  /// The intensity along `direction`, against the mean. 1 for a mount of -1.
  [[nodiscard]] float share_towards(std::int32_t mount, Vector32 direction) const {
    if (mount < 0) return 1;
    const auto& [photometry, inverse_mean, axes] = mounts[mount];
    return inverse_mean *
           photometries[photometry].towards(
               {dot(axes[0], direction), dot(axes[1], direction), dot(axes[2], direction)});
  }

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_raw(archive, mounts);
    std::uint64_t count = photometries.size();
    archive& count;
    photometries.resize(count);
    for (std::uint64_t index = 0; index < count; ++index) archive& photometries[index];
  }
};

}  // namespace tessarun::scene
