#pragma once

#include <array>
#include <vector>

#include "common/render/tiles/renderer.hpp"

namespace tessarun::render {

/// What the forest knows of a cell before it is drawn, from four probe rays. A model stores these
/// names, so a feature whose meaning changes needs a new one.
inline constexpr std::array feature_names{"share of probes that hit",
                                          "mean log depth",
                                          "spread of log depth",
                                          "mean log triangle size",
                                          "least log triangle size",
                                          "facing",
                                          "lights at the probes",
                                          "lights in the probes' box",
                                          "ray elevation",
                                          "eye height",
                                          "path through the scene's box",
                                          "clutter before the hit",
                                          "peak clutter before the hit",
                                          "clutter in the whole path"};
inline constexpr std::size_t feature_count = feature_names.size();
inline constexpr std::size_t depth_feature = 1;

/// How many triangles lie where. A ray pays for the ones that it passes close by, not only for the
/// one that it hits.
class DensityGrid {
 public:
  struct Passage {
    float length = 0;  ///< Within the scene's box.
    float before_hit = 0;
    float peak_before_hit = 0;
    float total = 0;
  };

  explicit DensityGrid(const Geometry& geometry);

  [[nodiscard]] Passage along(Vector32 eye, Vector32 direction, float hit_distance) const;

 private:
  [[nodiscard]] std::size_t voxel_at(Vector32 point) const;

  Box box_;
  float side_;
  std::array<int, 3> counts_{};
  std::vector<float> levels_;  ///< By voxel, the logarithm of its triangles.
};

/// Appends the features of the cells from `first` to `end`.
void probe_cells(const RenderContext& context, const TileRenderer& renderer,
                 const DensityGrid& density, const Grid& cells, int first, int end,
                 std::vector<float>& features);

}  // namespace tessarun::render
