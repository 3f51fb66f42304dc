#pragma once

// Training the forests of a model.

#include <span>

#include "common/forest/forest.hpp"
#include "common/render/balance/cost_map.hpp"
#include "common/render/balance/model.hpp"
#include "common/render/balance/recording.hpp"

namespace tessarun::render {

/// Adds every `stride`-th coarse cell of a frame, from cell `first`.
void add_cell_examples(std::span<const float> features, const CostMap& tile_seconds, int first,
                       int stride, forest::Examples& examples);

struct TrainingResult {
  /// Mean absolute errors, on the last fifth of each recording, of a model that has not seen it.
  struct Errors {
    double cell_cost = 0;          ///< As a share of the mean cell's cost.
    double cell_cost_if_even = 0;  ///< Of taking all the frame's pixels to cost the same.
    double axis = 0;               ///< Of the middle axis, as a share of the width.
    double axis_if_even = 0;
  };

  Model model;  ///< Of all the frames.
  std::size_t frames = 0;
  std::size_t held_out_frames = 0;
  Errors errors;
  std::vector<double> cost_importances;
  std::vector<double> axis_importances;  ///< Of the middle axis.
};

[[nodiscard]] TrainingResult train_model(std::span<const Recording> recordings,
                                         const forest::TrainingOptions& options);

}  // namespace tessarun::render
