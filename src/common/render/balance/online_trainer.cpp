// Learns a cost forest from the frames that are being drawn, when no model is given. It trains
// after 8, 64 and 512 frames, on all the examples so far, and samples later frames more thinly.
// A training is spread over the next frames, a tree in each, so that rank 0 can do it while the
// workers draw. The new trees push the old ones out.

#include "common/render/balance/online_trainer.hpp"

#include <utility>

#include "common/render/balance/features.hpp"
#include "common/render/balance/training.hpp"

namespace tessarun::render {
namespace {

constexpr int last_training = 512;
constexpr int growth = 8;
constexpr int trees = 8;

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
  trees_due_ = trees;
}

void OnlineTrainer::grow() {
  if (trees_due_ == 0) return;
  const auto seed = static_cast<std::uint64_t>(trees_due_--);
  forest::Forest newest = forest::train(examples_, {.trees = 1, .depth = 8, .seed = seed}).forest;
  const std::size_t kept = std::min(forest_.leaves.size(), (trees - 1) * newest.leaves.size());
  std::copy_n(forest_.forks.begin(), kept, std::back_inserter(newest.forks));
  std::copy_n(forest_.leaves.begin(), kept, std::back_inserter(newest.leaves));
  forest_ = std::move(newest);
  has_news_ = true;
}

forest::Forest OnlineTrainer::take_forest() {
  return std::exchange(has_news_, false) ? forest_ : forest::Forest{};
}

}  // namespace tessarun::render
