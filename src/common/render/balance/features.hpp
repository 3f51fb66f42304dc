#pragma once

#include <array>
#include <vector>

#include "common/render/paint/painter.hpp"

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
                                          "path through the scene's box"};
inline constexpr std::size_t feature_count = feature_names.size();

/// Appends the features of the cells from `first` to `end`. `bounds` holds all the scenery.
void survey_cells(const Subject& subject, const Painter& painter, const Box& bounds,
                  const Grid& cells, int first, int end, std::vector<float>& features);

}  // namespace tessarun::render
