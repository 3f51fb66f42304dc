#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "common/scene/vector.hpp"

namespace tessarun::scene {

struct MeanColour {
  Rgb colour{1, 1, 1};  ///< Linear. Pixels weigh as much as they are opaque.
  float alpha = 1;
};

/// Of an sRGB image, given as the bytes of its file. Nothing if it is too large, or in a format
/// that is not read. Throws InputError, with its `name`, if it is damaged.
[[nodiscard]] std::optional<MeanColour> mean_colour_of(std::string_view image_file,
                                                       const std::string& name);

}  // namespace tessarun::scene
