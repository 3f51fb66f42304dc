#pragma once

#include <vector>

#include "common/render/grid.hpp"
#include "common/render/view.hpp"
#include "common/system/isa.hpp"

namespace tessarun::render {

/// A view, laid out for drawing.
struct Frame {
  /// The lights' places and ranges, each in a column of a whole number of the widest vectors.
  struct Columns {
    std::vector<float> x;
    std::vector<float> y;
    std::vector<float> z;
    std::vector<float> inverse_range_squared;
  };

  explicit Frame(View from = {});

  View view;
  Columns columns;
  std::vector<scene::Transform> normal_turns;  ///< By part.

  /// With its normals turned as its part has moved.
  [[nodiscard]] Facet moved(Facet facet) const;
};

/// All that a picture is drawn from.
struct RenderContext {
  const Geometry& geometry;
  const scene::RayScene& rays;
  const Shading& shading;
  const Frame& frame;
};

/// The pixels of `rect`, row by row.
struct Canvas {
  Rect rect;
  char* srgb = nullptr;     ///< Three bytes each. Every sample is clamped to white before the mean.
  float* linear = nullptr;  ///< Three floats each, unclamped. May be null.

  [[nodiscard]] std::size_t offset_of(int x, int y) const {
    return 3 * (static_cast<std::size_t>(y - rect.y) * rect.width + x - rect.x);
  }
};

using Box = scene::BasicBounds<float>;
using LightList = std::vector<const Light*>;

/// A shadow ray starts this far off its surface, times 1 plus the surface's depth.
inline constexpr float shadow_gap = 4e-6F;
/// The share of the way to a light that a shadow ray goes.
inline constexpr float shadow_reach = 0.9999F;
/// Keeps a light that lies on a surface finite.
inline constexpr float least_distance_squared = 1e-12F;

/// The tuned renderers give the same bits, whatever their instruction set.
struct TileRenderer {
  /// `tile` lies within one tile, and starts at the corner of a packet. `scratch` is reused.
  void (*draw)(const RenderContext& context, Rect tile, const Canvas& canvas, LightList& scratch);
  /// Lists the lights whose range reaches into the box, in their order.
  void (*find_lights)(const Frame& frame, const Box& box, LightList& found);
};

[[nodiscard]] TileRenderer renderer_for(Method method, Isa isa);

/// One ray at a time and every light at every pixel, in double precision.
void draw_reference(const RenderContext& context, Rect tile, const Canvas& canvas,
                    LightList& scratch);

[[nodiscard]] TileRenderer portable_renderer();
[[nodiscard]] TileRenderer avx2_renderer();
[[nodiscard]] TileRenderer avx512_renderer();

}  // namespace tessarun::render
