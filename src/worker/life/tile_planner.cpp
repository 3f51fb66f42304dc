// Moving the cuts costs time in proportion to the tiles. So it is done when the time that has been
// lost to uneven bands adds up to that cost, which is the ski-rental rule (Karlin and others,
// 1988).

#include "worker/life/tile_planner.hpp"

#include <cmath>

namespace tessarun::worker {
namespace {

using life::Coord;

constexpr double round_seconds = 0.03;
constexpr Coord farthest_row = life::whole_plane.y.end / life::tile_side + 1;
/// In steps of one tile.
constexpr double regrouping_cost_per_tile = 12;

}  // namespace

void TilePlanner::Report::add_band(const life::TileBand& band, double its_work) {
  tiles += static_cast<double>(band.size());
  most_tiles = std::max(most_tiles, static_cast<double>(band.size()));
  awake += static_cast<double>(band.awake());
  bytes += band.bytes();
  work += its_work;
  most_work = std::max(most_work, its_work);
  ++bands;
}

int TilePlanner::bands_for(double awake) const {
  if (is_short_of_memory_) return workers_;
  return static_cast<int>(std::clamp<double>(awake / least_band_tiles_, 1, workers_));
}

double TilePlanner::step_cost(double most_awake, std::size_t bands) const {
  return most_awake + (bands > 1 ? least_band_tiles_ / 4 : 0);
}

TilePlanner::Cuts TilePlanner::first_cuts(const life::Box& live) const {
  const life::Range rows{life::divide_down(live.y.begin, life::tile_side),
                         life::divide_down(live.y.end, life::tile_side)};
  const Coord bands =
      std::min<Coord>(rows.size(), bands_for(live.area() / (life::tile_side * life::tile_side)));
  Cuts cuts{-farthest_row};
  for (Coord band = 1; band < bands; ++band) cuts.push_back(rows.part(band, bands).begin);
  cuts.push_back(farthest_row);
  return cuts;
}

TilePlanner::Orders TilePlanner::decide(const std::vector<Report>& ranks, const Engine::Goal& goal,
                                        bool is_asked, double now) {
  Report all;
  for (const Report& rank : ranks) {
    all.awake += rank.awake;
    all.work += rank.work;
    all.bands += rank.bands;
    all.most_tiles = std::max(all.most_tiles, rank.most_tiles);
    all.most_work = std::max(all.most_work, rank.most_work);
    all.bytes = std::max(all.bytes, rank.bytes);
    all.has_signal |= rank.has_signal;
  }
  if (steps_ > 0) {
    const int best = bands_for(all.work / steps_);
    loss_ += steps_ * (step_cost(all.most_work / steps_, all.bands) -
                       step_cost(all.work / steps_ / best, best));
    loss_ = std::max(loss_, 0.0);
    if (round_start_) {
      const double fitting = steps_ * round_seconds / std::max(now - *round_start_, 1e-9);
      steps_per_round_ = std::clamp(fitting, 1.0, std::max(steps_per_round_, 2 * steps_));
    }
  }
  steps_ = 0;
  round_start_ = now;
  is_short_of_memory_ |= ranks.size() > 1 && all.bytes > memory_limit_bytes_ / 2;
  const bool has_regrouped = std::exchange(has_just_regrouped_, false);
  if (all.has_signal || is_asked)
    return {all.has_signal ? Engine::Pause::signal : Engine::Pause::asked};
  if (all.bytes > memory_limit_bytes_) {
    if (has_regrouped || ranks.size() == 1) return {Engine::Pause::memory_limit};
    has_just_regrouped_ = true;
    return {.regroups = true, .is_still = true};
  }

  const std::uint64_t whole_steps = goal.generations / life::tile_generations;
  if (all.awake == 0 && goal.first_counted == 0 && whole_steps > 0)
    return {.generations = whole_steps * life::tile_generations, .is_still = true};
  const bool regroups =
      workers_ > 1 && loss_ > regrouping_cost_per_tile * (all.most_tiles + least_band_tiles_);
  if (regroups) loss_ = 0;
  const auto steps = std::min(whole_steps, static_cast<std::uint64_t>(steps_per_round_));
  steps_ = static_cast<double>(std::max<std::uint64_t>(steps, 1));
  return {.regroups = regroups,
          .generations = steps > 0 ? steps * life::tile_generations : goal.generations};
}

TilePlanner::Rows TilePlanner::thinned(const std::map<Coord, RowLoad>& by_row) {
  constexpr double most_parts = 256;
  RowLoad total;
  for (const auto& [row, load] : by_row)
    total = {row, total.tiles + load.tiles, total.awake + load.awake};
  Rows rows;
  for (const auto& [row, load] : by_row) {
    if (rows.empty() || rows.back().tiles + load.tiles > total.tiles / most_parts ||
        rows.back().awake + load.awake > total.awake / most_parts)
      rows.emplace_back();
    rows.back() = {row, rows.back().tiles + load.tiles, rows.back().awake + load.awake};
  }
  return rows;
}

TilePlanner::Cuts TilePlanner::cuts_for(const std::vector<Rows>& ranks, const Cuts& current) const {
  Rows rows;
  for (const Rows& rank : ranks) rows.insert(rows.end(), rank.begin(), rank.end());
  const auto weight = [this](const RowLoad& load) {
    return is_short_of_memory_ ? load.tiles : load.awake;
  };
  double total = 0;
  for (const RowLoad& load : rows) total += weight(load);
  const int bands = bands_for(total);

  Cuts cuts{-farthest_row};
  double so_far = 0;
  for (std::size_t index = 0; index + 1 < rows.size(); ++index) {
    so_far += weight(rows[index]);
    const double due = total * static_cast<double>(cuts.size()) / bands;
    if (std::ssize(cuts) < bands && so_far + weight(rows[index + 1]) / 2 > due)
      cuts.push_back(rows[index].last_row + 1);
  }
  cuts.push_back(farthest_row);

  const auto cost_of = [&](const Cuts& some) {
    std::vector<double> loads(some.size());
    for (const RowLoad& load : rows)
      loads[std::ranges::upper_bound(some, load.last_row) - some.begin()] += weight(load);
    return step_cost(std::ranges::max(loads), some.size() - 1);
  };
  return cost_of(cuts) < 0.96 * cost_of(current) ? cuts : current;
}

}  // namespace tessarun::worker
