#pragma once

#include <array>
#include <vector>

#include "common/daylight/perez.hpp"

namespace tessarun::radiosity {

/// The sky in rings of nearly square patches, about 5.6 degrees a side, and then the ground as one.
/// Directions are to the east, to the north and upwards.
class SkyPatches {
 public:
  /// A patch, and how much of a sun it stands for: the exitance that it gets for each lux.
  struct SunShare {
    std::uint32_t patch = 0;
    float exitance = 0;
  };

  SkyPatches();

  [[nodiscard]] std::size_t size() const { return centres_.size() + 1; }
  [[nodiscard]] std::size_t ground() const { return centres_.size(); }
  [[nodiscard]] std::size_t patch_of(scene::Vector32 direction) const;

  /// Appends each one's exitance, which is pi times its luminance, without the sun.
  void append_exitances(const daylight::Daylight& light, double ground_reflectance,
                        std::vector<float>& exitances) const;
  /// The four nearest to it.
  [[nodiscard]] std::array<SunShare, 4> shares_of_sun(scene::Vector sun) const;

 private:
  static constexpr int rings = 16;

  std::array<std::uint32_t, rings + 1> firsts_{};  ///< By ring, from the horizon.
  std::vector<scene::Vector32> centres_;
  std::vector<double> solid_angles_;
};

}  // namespace tessarun::radiosity
