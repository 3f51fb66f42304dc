#pragma once

#include <span>

#include "common/scene/files/surface.hpp"
#include "common/scene/rules.hpp"

namespace tessarun::scene {

/// What a face has beside its corners.
struct Mapping {
  std::optional<std::array<Place, 3>> places;
  Rgba tint;  ///< The mean of its vertex colours.
};

struct MappedTriangle {
  std::uint32_t triangle = 0;
  Mapping mapping;
};

/// On entry, each triangle's material is an index of `surfaces`. Gives each the Material of the
/// texture under it, and cuts it where that varies much. Throws InputError if a texture is damaged.
void sample_textures(Scene& scene, std::span<const Surface> surfaces,
                     std::vector<MappedTriangle> mapped, const Reading& reading);

}  // namespace tessarun::scene
