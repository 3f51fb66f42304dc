// Simulates each way of splitting on a recording of tile times, for any number of workers. The real
// Splitter plans each frame, and learns its times only afterwards. Fixed shares just add up their
// tiles; the queue and stealing are discrete-event models with one latency for each message. A tile
// that is cut costs in proportion to its pixels.

#include "common/render/balance/replay.hpp"

#include <fmt/core.h>

#include <deque>
#include <numeric>
#include <queue>

#include "common/math/statistics.hpp"
#include "common/render/balance/online_trainer.hpp"
#include "common/system/clock.hpp"

namespace tessarun::render {
namespace {

double seconds_of(Rect rect, const CostMap& tiles) {
  double seconds = 0;
  for_each_tile(rect, [&](Rect part) {
    const int tile = tiles.grid.cell_at(part.x, part.y);
    seconds += tiles.costs[tile] * static_cast<double>(part.pixels()) /
               static_cast<double>(tiles.grid.rect_of(tile).pixels());
  });
  return seconds;
}

double end_of_shares(const Plan& plan, const CostMap& tiles) {
  double end = 0;
  for (const std::vector<Rect>& share : plan.shares) {
    double seconds = 0;
    for (const Rect& rect : share) seconds += seconds_of(rect, tiles);
    end = std::max(end, seconds);
  }
  return end;
}

/// The master answers one request at a time, and each costs a message. As in the farm, grants
/// shrink with the queue.
double end_of_queue(const Plan& plan, const CostMap& tiles, int workers, double latency) {
  std::priority_queue<double, std::vector<double>, std::greater<>> free_at(
      {}, std::vector<double>(workers));
  double master_free_at = 0;
  double end = 0;
  for (auto next = plan.queue.begin(); next != plan.queue.end();) {
    master_free_at = std::max(master_free_at, free_at.top()) + latency;
    free_at.pop();
    double done_at = master_free_at;
    const auto last =
        next + std::max<std::ptrdiff_t>((plan.queue.end() - next) / (8L * workers), 1);
    for (; next != last; ++next) done_at += seconds_of(*next, tiles);
    free_at.push(done_at);
    end = std::max(end, done_at);
  }
  return end;
}

/// A worker that runs dry takes half the tiles of the one with the most left. That costs four
/// messages, since both deal with the master, and a wait for the donor to end its tile.
double end_with_stealing(const Plan& plan, const CostMap& tiles, double latency) {
  struct Worker {
    std::deque<double> tiles;
    double free_at = 0;
  };
  using Turn = std::pair<double, Worker*>;
  std::vector<Worker> workers(plan.shares.size());
  std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns;
  for (std::size_t index = 0; index < workers.size(); ++index) {
    for_each_tile(plan.shares[index].front(),
                  [&](Rect part) { workers[index].tiles.push_back(seconds_of(part, tiles)); });
    turns.emplace(0, &workers[index]);
  }
  double end = 0;
  while (!turns.empty()) {
    Worker& worker = *turns.top().second;
    turns.pop();
    if (worker.tiles.empty()) {
      Worker& donor = *std::ranges::max_element(
          workers, {}, [](const Worker& other) { return other.tiles.size(); });
      if (donor.tiles.size() < 2) continue;
      const auto half = donor.tiles.end() - std::ssize(donor.tiles) / 2;
      worker.tiles.assign(half, donor.tiles.end());
      donor.tiles.erase(half, donor.tiles.end());
      worker.free_at = std::max(worker.free_at + 2 * latency, donor.free_at) + 2 * latency;
    }
    worker.free_at += worker.tiles.front();
    worker.tiles.pop_front();
    end = std::max(end, worker.free_at);
    turns.emplace(worker.free_at, &worker);
  }
  return end;
}

}  // namespace

double Replay::mean() const { return mean_of(imbalances); }

double Replay::p99() const { return quantile_of(imbalances, 0.99); }

Replayer::Replayer(const Recording& recording, const Model& model, double latency_seconds)
    : recording_(recording),
      model_(model),
      latency_seconds_(latency_seconds),
      of_model_(of_model()),
      self_trained_(self_trained()) {}

Replayer::Forecasts Replayer::of_model() const {
  Forecasts forecasts{.seconds = -steady_seconds()};
  for (const Recording::Entry& frame : recording_.frames) {
    forecasts.by_frame.push_back(model_.costs.predict(frame.features));
    forecasts.seconds += recording_.probe_seconds;
  }
  forecasts.seconds += steady_seconds();
  return forecasts;
}

// As in a film, a frame is forecast while the one before is drawn, and the first is never probed.
Replayer::Forecasts Replayer::self_trained() const {
  const auto frames = static_cast<int>(recording_.frames.size());
  Forecasts forecasts{std::vector<std::vector<float>>(frames), -steady_seconds()};
  OnlineTrainer trainer(frames);
  forest::Forest forest;
  for (int index = 1; index + 1 < frames; ++index) {
    if (forest::Forest newer = trainer.take_forest(); newer.trees() > 0) forest = std::move(newer);
    if (forest.trees() > 0)
      forecasts.by_frame[index + 1] = forest.predict(recording_.frames[index + 1].features);
    if (forest.trees() > 0 || trainer.is_learning()) forecasts.seconds += recording_.probe_seconds;
    trainer.grow();
    trainer.learn(recording_.frames[index].features,
                  {recording_.tiles, recording_.frames[index].seconds});
  }
  forecasts.seconds += steady_seconds();
  return forecasts;
}

std::vector<Replay> Replayer::replay(int workers, bool keeps_regions) const {
  std::vector<Replay> replays;
  const auto add = [&](Split split, std::string_view name, const Forecasts& forecasts,
                       std::string_view model) {
    const bool is_kd_split =
        split == Split::even || split == Split::coherence || split == Split::forest;
    for (const bool steals : {false, true}) {
      if (steals && !is_kd_split) break;
      Replay& row = replays.emplace_back(replay(split, forecasts, steals, workers, keeps_regions));
      row.method = fmt::format("{}{}", name, steals ? "+steal" : "");
      const std::string_view stealing = steals ? " --steal" : " --no-steal";
      row.flags = fmt::format("--split {}{}{}", name_of(split), model,
                              steals == (split == Split::forest) ? "" : stealing);
    }
  };
  for (std::size_t index = 0; index < split_names.size(); ++index) {
    const auto split = static_cast<Split>(index);
    const bool has_model = split == Split::forest || split == Split::axis_forest;
    add(split, name_of(split), split == Split::forest ? of_model_ : Forecasts{},
        has_model ? " --model FILE" : "");
    if (split == Split::forest) add(split, "self-trained", self_trained_, "");
  }
  return replays;
}

// Rank 0 plans while all wait, but the forecasts are shared out.
Replay Replayer::replay(Split split, const Forecasts& forecasts, bool steals, int workers,
                        bool keeps_regions) const {
  Replay replay;
  double planning_seconds = forecasts.seconds / workers;
  double drawing_seconds = 0;
  Splitter splitter(split, recording_.tiles, workers, &model_);
  for (int index = 0; index < std::ssize(recording_.frames); ++index) {
    const Recording::Entry& frame = recording_.frames[index];
    const CostMap tiles{recording_.tiles, frame.seconds};
    const double start = steady_seconds();
    const Plan plan =
        splitter.plan({.view_features = frame.view_features,
                       .lens = frame.lens,
                       .features = frame.features,
                       .forecast = forecasts.by_frame.empty() ? std::span<const float>()
                                                              : forecasts.by_frame[index]});
    splitter.learn(tiles);
    planning_seconds += steady_seconds() - start;
    const double end = steals ? end_with_stealing(plan, tiles, latency_seconds_)
                              : std::max(end_of_shares(plan, tiles),
                                         end_of_queue(plan, tiles, workers, latency_seconds_));
    const double mean = std::accumulate(tiles.costs.begin(), tiles.costs.end(), 1e-12) / workers;
    replay.imbalances.push_back(std::max(end / mean - 1, 0.0));
    drawing_seconds += mean;
    if (!keeps_regions || steals || !plan.is_of_regions) continue;
    replay.regions.resize(recording_.frames.size());
    for (const std::vector<Rect>& share : plan.shares)
      replay.regions[index].push_back(
          {share.front(), static_cast<float>(seconds_of(share.front(), tiles) / mean)});
  }
  replay.planning = planning_seconds / drawing_seconds;
  return replay;
}

}  // namespace tessarun::render
