#pragma once

#include "common/render/paint/painter.hpp"
#include "common/render/set/director.hpp"

namespace tessarun::test {

struct Photo {
  int width = 0;
  Bytes srgb;
  std::vector<float> linear;

  [[nodiscard]] scene::Rgb at(int x, int y) const {
    const float* pixel = &linear.at(3 * (static_cast<std::size_t>(y) * width + x));
    return {pixel[0], pixel[1], pixel[2]};
  }
};

/// Paints frames in this thread, without a farm.
class Studio {
 public:
  Studio(render::Set from, const render::Brief& brief)
      : set(std::move(from)),
        director(set, brief),
        tiles{brief.width, brief.height},
        rays_(set.scenery.triangles, supported_isas().back(), set.scenery.part_starts) {}

  [[nodiscard]] Photo photo(int frame = 0) {
    return photo(director.take(frame).view, director.look(), supported_isas().back(),
                 {tiles.frame()});
  }

  [[nodiscard]] Photo photo(const render::View& view, const render::Look& look, Isa isa,
                            const std::vector<render::Rect>& regions) {
    rays_.move_parts(view.parts);
    const render::Frame frame(view);
    Photo photo{tiles.width, Bytes(3 * tiles.frame().pixels(), '\0'),
                std::vector<float>(3 * tiles.frame().pixels())};
    render::LightList lights;
    for (const render::Rect& region : regions) {
      render::for_each_tile(region, [&](render::Rect tile) {
        render::painter_for(look.method, isa)
            .paint({set.scenery, rays_, look, frame}, tile,
                   {tiles.frame(), photo.srgb.data(), photo.linear.data()}, lights);
      });
    }
    return photo;
  }

  render::Set set;
  render::Director director;
  render::Grid tiles;

 private:
  scene::RayScene rays_;
};

}  // namespace tessarun::test
