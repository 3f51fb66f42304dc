// Learns a cost forest from the frames that are being drawn, when no model is given. It trains
// after 8, 64 and 512 frames, on all the examples so far, and samples later frames more thinly.
// Training runs on a copy, on another thread if there is one, and its forest is used once it is
// ready. That moment depends on the clock, but it changes only who draws a pixel.

#include "common/render/balance/online_trainer.hpp"

#include "common/render/balance/features.hpp"
#include "common/render/balance/training.hpp"

namespace tessarun::render {
namespace {

constexpr int last_training = 512;
constexpr int growth = 8;

}  // namespace

// Training costs about as much as a frame, which the frames after it must repay.
bool OnlineTrainer::is_learning() const {
  return next_training_ <= last_training && 3 * next_training_ <= frames_to_come_;
}

void OnlineTrainer::learn(std::span<const float> features, const CostMap& tile_seconds) {
  if (!is_learning() || features.empty()) return;
  // Each training adds about four frames' worth of rows. An odd stride visits every column.
  const int stride = next_training_ / 4 + 1;
  examples_.feature_count = feature_count;
  add_cell_examples(features, tile_seconds, frames_seen_ % stride, stride, examples_);
  if (++frames_seen_ < next_training_) return;
  next_training_ *= growth;
  training_ = std::async(launch_, [examples = examples_] {
    return forest::train(examples, {.trees = 8, .depth = 8});
  });
}

forest::Forest OnlineTrainer::take_forest() {
  if (!training_.valid() ||
      training_.wait_for(std::chrono::seconds(0)) == std::future_status::timeout)
    return {};
  return training_.get().forest;
}

}  // namespace tessarun::render
