#pragma once

#include <optional>
#include <string_view>

#include "common/scene/vector.hpp"

namespace tessarun::scene {

inline constexpr std::string_view texture_averaged = "textures count as their mean colour";
inline constexpr std::string_view texture_unreadable =
    "textures that are missing or cannot be decoded were left out";

struct MeanColour {
  Rgb colour{1, 1, 1};  ///< Linear. Pixels weigh as much as they are opaque.
  float alpha = 1;
};

/// Of an sRGB image, given as the bytes of its file. Nothing if they cannot be decoded.
[[nodiscard]] std::optional<MeanColour> mean_colour_of(std::string_view image_file);

}  // namespace tessarun::scene
