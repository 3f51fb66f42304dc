#pragma once

#include "common/render/balance/splitter.hpp"
#include "master/app/driver.hpp"
#include "master/farm/scheduler.hpp"

namespace tessarun::master {

/// How long the frames of this run took, and how evenly the workers shared them.
class FrameTimes {
 public:
  static constexpr std::string_view log_heading =
      "frame,worker,rank,x,y,width,height,region_seconds,busy_seconds,frame_seconds\n";

  explicit FrameTimes(const farm::WorkerMap& worker_map)
      : worker_map_(worker_map), busy_before_(worker_map.workers()), busy_(worker_map.workers()) {}

  /// Call after every round, with the farm's running totals.
  void note_round(const FarmStats& stats);

  /// The round last noted drew all of a split frame.
  void add_frame(double seconds);
  /// One worker drew it, and it was ready this long after the one before.
  void add_whole_frame(double seconds) {
    seconds_.push_back(seconds);
    ++whole_frames_;
  }

  /// The rows of --frame-log for the frame last added.
  [[nodiscard]] std::string log_rows(int frame, const render::Plan& plan,
                                     const render::CostMap& tile_seconds) const;

  void report(Outcome& outcome) const;

 private:
  const farm::WorkerMap& worker_map_;
  std::vector<double> busy_before_;
  std::vector<double> busy_;  ///< By worker, in the last round.
  std::vector<double> seconds_;
  std::vector<double> gaps_;
  std::vector<double> imbalances_;
  std::uint64_t whole_frames_ = 0;
};

}  // namespace tessarun::master
