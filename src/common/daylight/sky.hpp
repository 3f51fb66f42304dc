#pragma once

#include "common/scene/vector.hpp"

namespace tessarun::daylight {

/// How luminance varies over the sky. The CIE's general sky (ISO 15469) and Perez's have one form:
///   (1 + a exp(b / cos Z)) (1 + offset + c exp(d X) + e cos² X),
/// at the angle Z from the zenith and X from the sun. The default is uniform.
struct SkyShape {
  float a = 0;
  float b = -1;
  float c = 0;
  float d = -1;
  float e = 0;
  float offset = 0;
  float slope = 0;  ///< Times cos Z, it adds to the first factor, for the traditional overcast sky.
  float scale = 1;

  [[nodiscard]] bool follows_sun() const { return c != 0 || e != 0; }

  /// From cos Z, which must be positive, and cos X.
  [[nodiscard]] float at(float height, float towards_sun) const {
    float value = scale * (1 + slope * height);
    if (a != 0) value *= 1 + a * std::exp(b / height);
    if (follows_sun()) {
      const float angle = std::acos(std::clamp(towards_sun, -1.0F, 1.0F));
      value *= 1 + offset + c * std::exp(d * angle) + e * towards_sun * towards_sun;
    }
    return std::max(value, 0.0F);
  }

  /// Scaled to light level ground as the uniform sky does, with the sun's cos Z at `sun_height`.
  [[nodiscard]] SkyShape normalised(double sun_height) const;
};

/// Moon and Spencer's, which is three times as bright at the zenith as at the horizon.
inline constexpr SkyShape overcast_sky{.slope = 2};

inline constexpr int general_skies = 15;
inline constexpr int clear_sky_type = 12;
/// The types up to this one are too cloudy for a sun.
inline constexpr int last_sunless_type = 6;

/// Of type 1 to 15.
[[nodiscard]] SkyShape general_sky(int type);

}  // namespace tessarun::daylight
