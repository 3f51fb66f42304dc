#include "master/render/frame_times.hpp"

#include <fmt/core.h>

#include "common/math/statistics.hpp"
#include "common/text/text.hpp"

namespace tessarun::master {
namespace {

Json spread_of(const std::vector<double>& values) {
  return Json::object({{"mean", mean_of(values)},
                       {"p50", quantile_of(values, 0.5)},
                       {"p95", quantile_of(values, 0.95)},
                       {"p99", quantile_of(values, 0.99)},
                       {"max", quantile_of(values, 1)}});
}

std::string milliseconds_of(const std::vector<double>& seconds) {
  return fmt::format("median {:.2f} ms, p95 {:.2f}, p99 {:.2f}", 1e3 * quantile_of(seconds, 0.5),
                     1e3 * quantile_of(seconds, 0.95), 1e3 * quantile_of(seconds, 0.99));
}

}  // namespace

void FrameTimes::note_round(const FarmStats& stats) {
  for (farm::WorkerId id = 0; id < worker_map_.workers(); ++id) {
    busy_[id] = stats.workers[id].busy_seconds -
                std::exchange(busy_before_[id], stats.workers[id].busy_seconds);
  }
}

void FrameTimes::add_frame(double seconds) {
  std::vector<double> by_rank;
  for (int rank = 0; rank < worker_map_.ranks(); ++rank) {
    if (worker_map_.workers_on(rank) == 0) continue;
    by_rank.push_back(mean_of({busy_.begin() + worker_map_.first_worker[rank],
                               busy_.begin() + worker_map_.first_worker[rank + 1]}));
  }
  seconds_.push_back(seconds);
  gaps_.push_back(std::ranges::max(by_rank) - std::ranges::min(by_rank));
  imbalances_.push_back(std::max(std::ranges::max(busy_) / (mean_of(busy_) + 1e-12) - 1, 0.0));
}

std::string FrameTimes::log_rows(int frame, const render::Plan& plan,
                                 const render::CostMap& tile_seconds) const {
  const render::CostTable table(tile_seconds);
  std::string rows;
  for (farm::WorkerId id = 0; id < worker_map_.workers(); ++id) {
    std::string region = ",,,,";
    if (plan.is_of_regions) {
      const render::Rect rect = plan.shares[id].front();
      region = fmt::format("{},{},{},{},{:.6f}", rect.x, rect.y, rect.width, rect.height,
                           std::max(table.cost_of(rect), 0.0));
    }
    rows += fmt::format("{},{},{},{},{:.6f},{:.6f}\n", frame, id, worker_map_.rank_of(id), region,
                        busy_[id], seconds_.back());
  }
  return rows;
}

void FrameTimes::report(Outcome& outcome) const {
  outcome.work.insert(outcome.work.end(), {{"frame_seconds", spread_of(seconds_)},
                                           {"rank_gap_seconds", spread_of(gaps_)},
                                           {"frame_imbalance", spread_of(imbalances_)},
                                           {"whole_frames", whole_frames_}});
  if (whole_frames_ > 0 && worker_map_.workers() > 1)
    outcome.summary.emplace_back("in flight",
                                 counted(whole_frames_, "frame") + ", each on one worker");
  if (seconds_.empty() || (whole_frames_ > 0 && worker_map_.workers() > 1)) return;
  outcome.summary.emplace_back("frame time", milliseconds_of(seconds_));
  if (worker_map_.ranks() > 1) outcome.summary.emplace_back("rank gap", milliseconds_of(gaps_));
}

}  // namespace tessarun::master
