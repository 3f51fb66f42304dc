#pragma once

#include <tuple>

#include "common/scene/materials/surface.hpp"

namespace tessarun::scene {

/// An image that browsers and glTF viewers open.
struct PortableImage {
  Bytes bytes;
  std::string_view media_type;
};

/// The texture that places portable_image_of(surface). It has no file if there is no such image.
[[nodiscard]] inline const Texture& main_texture_of(const Surface& surface) {
  return surface.colour_map.file ? surface.colour_map : surface.alpha_map;
}

/// Where a place lies in that image.
[[nodiscard]] inline std::array<float, 2> main_point_of(const Surface& surface,
                                                        const Place& place) {
  const auto [x, y] = main_texture_of(surface).point_at(place);
  return {static_cast<float>(std::clamp(x, -1e9, 1e9)),
          static_cast<float>(std::clamp(y, -1e9, 1e9))};
}

/// Surfaces with the same key have the same image, at the same gain.
using ImageKey = std::tuple<const ImageFile*, const ImageFile*, bool>;

[[nodiscard]] inline ImageKey image_key_of(const Surface& surface) {
  return {surface.colour_map.file.get(), surface.alpha_map.file.get(), surface.alpha.has_value()};
}

/// The colour map times `gain`, with the alpha map stretched over it. A PNG or JPEG that needs no
/// change is kept as it is. Requires one of the maps. Throws InputError if it is damaged.
[[nodiscard]] PortableImage portable_image_of(const Surface& surface, float gain = 1);

}  // namespace tessarun::scene
