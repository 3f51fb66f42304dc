#pragma once

#include <string>
#include <vector>

#include "common/render/balance/recording.hpp"
#include "common/render/balance/splitter.hpp"

namespace tessarun::render {

/// How one method would have split a recorded film.
struct Replay {
  struct Region {
    Rect rect;
    float load = 0;  ///< Its time over the mean.
  };

  std::string method;
  /// By frame: when the last worker ends, over the mean work, minus 1.
  std::vector<double> imbalances;
  /// By frame and worker, if they were asked for and the method keeps to regions.
  std::vector<std::vector<Region>> regions;
  std::string flags{};  ///< Those with which `render run` splits this way.
  /// What the method costs besides drawing, as a share of a worker's mean work.
  double planning = 0;

  [[nodiscard]] double mean() const;
  [[nodiscard]] double p99() const;
};

class Replayer {
 public:
  /// Both must outlive it. `latency_seconds` is that of one message.
  Replayer(const Recording& recording, const Model& model, double latency_seconds);

  /// Each split in the order of split_names, with the self-trained forest after the other. A
  /// kd-split is followed by the same with stealing.
  [[nodiscard]] std::vector<Replay> replay(int workers, bool keeps_regions = false) const;

 private:
  struct Forecasts {
    std::vector<std::vector<float>> by_frame;
    double seconds = 0;  ///< For all the probes, the predictions and any training.
  };

  [[nodiscard]] Forecasts of_model() const;
  [[nodiscard]] Forecasts self_trained() const;
  [[nodiscard]] Replay replay(Split split, const Forecasts& forecasts, bool steals, int workers,
                              bool keeps_regions) const;

  const Recording& recording_;
  const Model& model_;
  double latency_seconds_;
  Forecasts of_model_;
  Forecasts self_trained_;
};

}  // namespace tessarun::render
