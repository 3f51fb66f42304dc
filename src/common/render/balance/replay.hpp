#pragma once

#include <string>
#include <vector>

#include "common/render/balance/recording.hpp"
#include "common/render/balance/splitter.hpp"

namespace tessarun::render {

/// How one method would have split a recorded film.
struct Replay {
  std::string method;
  /// By frame: when the last worker ends, over the mean work, minus 1.
  std::vector<double> imbalances;
  std::vector<Rect> pictured_regions;  ///< Of the recording's picture, if the method makes regions.

  [[nodiscard]] double mean() const;
  [[nodiscard]] double p99() const;
};

class Replayer {
 public:
  /// Both must outlive it. `latency_seconds` is that of one message.
  Replayer(const Recording& recording, const Model& model, double latency_seconds);

  /// Each split without stealing, in the order of split_names, and then "forest+steal".
  [[nodiscard]] std::vector<Replay> replay(int workers) const;

 private:
  [[nodiscard]] Replay replay(Split split, bool steals, int workers) const;

  const Recording& recording_;
  const Model& model_;
  double latency_seconds_;
  std::vector<std::vector<float>> forecasts_;
};

}  // namespace tessarun::render
