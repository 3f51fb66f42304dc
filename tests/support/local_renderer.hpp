#pragma once

#include "common/render/sequence/frame_sequence.hpp"
#include "common/render/tiles/renderer.hpp"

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

/// Draws frames in this thread, without a farm.
class LocalRenderer {
 public:
  LocalRenderer(render::RenderScene from, const render::SequenceOptions& options)
      : scene(std::move(from)),
        sequence(scene, options),
        tiles{options.width, options.height},
        rays_(scene.geometry.triangles, supported_isas().back(), scene.geometry.part_starts) {}

  [[nodiscard]] Photo photo(int frame = 0) {
    return photo(sequence.setup(frame).view, sequence.shading(), supported_isas().back(),
                 {tiles.frame()});
  }

  [[nodiscard]] Photo photo(const render::View& view, const render::Shading& shading, Isa isa,
                            const std::vector<render::Rect>& regions) {
    rays_.move_parts(view.parts);
    const render::Frame frame(view);
    Photo photo{tiles.width, Bytes(3 * tiles.frame().pixels(), '\0'),
                std::vector<float>(3 * tiles.frame().pixels())};
    render::LightList lights;
    for (const render::Rect& region : regions) {
      render::for_each_tile(region, [&](render::Rect tile) {
        render::renderer_for(shading.method, isa)
            .draw({scene.geometry, rays_, shading, frame}, tile,
                  {tiles.frame(), photo.srgb.data(), photo.linear.data()}, lights);
      });
    }
    return photo;
  }

  render::RenderScene scene;
  render::FrameSequence sequence;
  render::Grid tiles;

 private:
  scene::RayScene rays_;
};

}  // namespace tessarun::test
