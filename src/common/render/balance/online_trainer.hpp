#pragma once

#include <future>
#include <span>

#include "common/forest/forest.hpp"
#include "common/render/balance/cost_map.hpp"

namespace tessarun::render {

/// Trains small cost forests on a film's own first frames, beside the rendering.
class OnlineTrainer {
 public:
  OnlineTrainer(int frames_to_come, bool may_use_threads)
      : frames_to_come_(frames_to_come),
        launch_(may_use_threads ? std::launch::async : std::launch::deferred) {}

  /// Whether it still has a use for features.
  [[nodiscard]] bool is_learning() const;

  void learn(std::span<const float> features, const CostMap& tile_seconds);

  /// A forest that has been finished since the last call, or else one without trees.
  [[nodiscard]] forest::Forest take_forest();

 private:
  int frames_to_come_;
  std::launch launch_;
  int frames_seen_ = 0;
  int next_training_ = 8;
  forest::Examples examples_;
  std::future<forest::Trained> training_;
};

}  // namespace tessarun::render
