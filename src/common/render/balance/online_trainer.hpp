#pragma once

#include <span>

#include "common/forest/forest.hpp"
#include "common/render/balance/cost_map.hpp"

namespace tessarun::render {

/// Trains small cost forests on a film's own first frames, beside the rendering.
class OnlineTrainer {
 public:
  explicit OnlineTrainer(int frames_to_come) : frames_to_come_(frames_to_come) {}

  /// Whether it still has a use for features.
  [[nodiscard]] bool is_learning() const;

  void learn(std::span<const float> features, const CostMap& tile_seconds);

  /// Grows a tree if one is due, which takes some milliseconds. Call it once a frame.
  void grow();

  /// A forest that has changed since the last call, or else one without trees.
  [[nodiscard]] forest::Forest take_forest();

 private:
  int frames_to_come_;
  int frames_seen_ = 0;
  int next_training_ = 8;
  forest::Examples examples_;
  int trees_due_ = 0;
  forest::Forest forest_;
  bool has_news_ = false;
};

}  // namespace tessarun::render
