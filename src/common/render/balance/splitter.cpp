// Divides each frame among the workers, for sort-first rendering (Molnar et al., 1994).
//
// `even`, `coherence` and `forest` make a kd-split of a cost map: by area, by the smoothed times of
// the last frames' regions, or by the forest's forecast times its errors in the last frame,
// reprojected. `axis-forest` cuts vertical strips at predicted quantiles. `interleave` and `queue`
// need no costs. Every plan covers the frame once, and cuts only between packets, so the pixels do
// not depend on it.

#include "common/render/balance/splitter.hpp"

#include <numeric>

#include "common/render/balance/features.hpp"
#include "common/system/contract.hpp"

namespace tessarun::render {
namespace {

// The weight of the newest frame in coherence's estimate.
constexpr float coherence_gain = 0.7F;
// A cell that took longer than this many times what the frame's pace suggests was interrupted.
constexpr float longest_surprise = 2.5F;

float total_of(const std::vector<float>& values) {
  return std::reduce(values.begin(), values.end()) + 1e-30F;
}

/// Weights 1, 2, 1 each way. Edges lose weight, which cancels in a ratio of two blurs.
std::vector<float> blurred(const CostMap& map) {
  const int columns = map.grid.columns();
  const int cells = map.grid.cells();
  std::vector<float> across(cells);
  for (int cell = 0; cell < cells; ++cell) {
    across[cell] = 2 * map.costs[cell] + (cell % columns > 0 ? map.costs[cell - 1] : 0) +
                   (cell % columns < columns - 1 ? map.costs[cell + 1] : 0);
  }
  std::vector<float> both(cells);
  for (int cell = 0; cell < cells; ++cell) {
    both[cell] = 2 * across[cell] + (cell >= columns ? across[cell - columns] : 0) +
                 (cell + columns < cells ? across[cell + columns] : 0);
  }
  return both;
}

}  // namespace

Splitter::Splitter(Split split, const Grid& tiles, int workers, const Model* model)
    : split_(split),
      tiles_(tiles),
      cells_(tiles.coarse()),
      workers_(workers),
      model_(model),
      expected_(CostMap::by_area(split == Split::forest ? cells_ : tiles)) {}

Plan Splitter::plan(const FrameForecast& upcoming) {
  Plan plan;
  if (split_ == Split::interleave) return interleaved();
  if (split_ == Split::queue) {
    for (int cell = 0; cell < cells_.cells(); ++cell) plan.queue.push_back(cells_.rect_of(cell));
    return plan;
  }
  if (workers_ == 1) {
    regions_ = {tiles_.frame()};
  } else if (split_ == Split::axis_forest) {
    regions_ = strips_for(upcoming.view_features);
  } else if (split_ == Split::forest) {
    regions_ = corrected_split(upcoming);
  } else if (split_ == Split::coherence || regions_.empty()) {
    regions_ = CostTable(expected_).split(workers_);
  }
  plan.is_of_regions = true;
  for (const Rect& region : regions_) plan.shares.push_back({region});
  return plan;
}

std::vector<Rect> Splitter::corrected_split(const FrameForecast& upcoming) {
  const std::span<const float> forecast = upcoming.forecast;
  expected_ = CostMap::by_area(cells_);
  for (std::size_t cell = 0; cell < forecast.size(); ++cell)
    expected_.costs[cell] *= std::exp(std::clamp(forecast[cell], -30.0F, 0.0F));
  CostMap corrected = expected_;
  if (last_view_ && !upcoming.view_features.is_cut_from(*last_view_) &&
      had_forecast_ != forecast.empty()) {
    for (int cell = 0; cell < cells_.cells(); ++cell)
      corrected.costs[cell] *= correction_for(cell, upcoming);
  }
  last_view_ = upcoming.view_features;
  last_lens_ = upcoming.lens;
  had_forecast_ = !forecast.empty();
  return CostTable(corrected).split(workers_);
}

// Errors cling to objects, so a cell takes the one from where its surface was in the last frame.
float Splitter::correction_for(int cell, const FrameForecast& upcoming) const {
  if (upcoming.features.empty()) return corrections_[cell];
  const auto side = static_cast<float>(cells_.side);
  const int columns = cells_.columns();
  const Rect rect = cells_.rect_of(cell);
  const Vector32 sight = upcoming.lens.through(static_cast<float>(rect.x) + side / 2,
                                               static_cast<float>(rect.y) + side / 2);
  const float depth = std::exp2(upcoming.features[cell * feature_count + depth_feature]);
  const auto place = last_lens_.place_of(upcoming.lens.eye + sight * depth);
  if (!place) return 1;
  const float x = std::clamp((*place)[0] / side - 0.5F, 0.0F, static_cast<float>(columns - 1));
  const float y =
      std::clamp((*place)[1] / side - 0.5F, 0.0F, static_cast<float>(cells_.rows() - 1));
  const auto along_row = [&](float row) {
    const float* values = &corrections_[static_cast<std::size_t>(row) * columns];
    return std::lerp(values[static_cast<int>(x)], values[static_cast<int>(std::ceil(x))],
                     x - std::floor(x));
  };
  return std::lerp(along_row(y), along_row(std::ceil(y)), y - std::floor(y));
}

std::vector<Rect> Splitter::strips_for(const ViewFeatures& view_features) const {
  TESSARUN_EXPECTS(model_ != nullptr);
  const std::vector<double> quantiles = model_->quantiles_for(view_features);
  const auto spans = static_cast<int>(quantiles.size()) - 1;
  std::vector<Rect> strips;
  Rect rest = tiles_.frame();
  for (int worker = 1; worker < workers_; ++worker) {
    const int span = worker * spans / workers_;
    const double x =
        std::lerp(quantiles[span], quantiles[span + 1], 1.0 * worker * spans / workers_ - span);
    strips.push_back(rest.take_left(packet_side *
                                    static_cast<int>(std::lround(x * tiles_.width / packet_side))));
  }
  strips.push_back(rest);
  return strips;
}

Plan Splitter::interleaved() const {
  // Each row is shifted by the golden section, so that no worker gets columns or diagonals.
  const int shift = std::max(1, static_cast<int>(std::lround(0.382 * workers_)));
  Plan plan{std::vector<std::vector<Rect>>(workers_)};
  for (int tile = 0; tile < tiles_.cells(); ++tile) {
    plan.shares[(tile % tiles_.columns() + tile / tiles_.columns() * shift) % workers_].push_back(
        tiles_.rect_of(tile));
  }
  return plan;
}

void Splitter::learn(const CostMap& tile_seconds) {
  if (workers_ == 1) return;
  if (split_ == Split::coherence) learn_region_times(tile_seconds);
  if (split_ == Split::forest) learn_errors(tile_seconds);
}

// It keeps costs of places, not shares of workers, so a tiny region can grow again at once.
void Splitter::learn_region_times(const CostMap& tile_seconds) {
  const CostTable actual(tile_seconds);
  const double scale = total_of(expected_.costs) / (actual.cost_of(tiles_.frame()) + 1e-30);
  for (float& cost : expected_.costs) cost *= 1 - coherence_gain;
  for (const Rect& region : regions_) {
    if (region.pixels() == 0) continue;
    const double density =
        coherence_gain * scale * actual.cost_of(region) / static_cast<double>(region.pixels());
    for_each_tile(region, [&](Rect part) {
      expected_.costs[tiles_.cell_at(part.x, part.y)] +=
          static_cast<float>(density * static_cast<double>(part.pixels()));
    });
  }
}

void Splitter::learn_errors(const CostMap& tile_seconds) {
  CostMap actual = tile_seconds.gathered_into(cells_);
  std::vector<float> paces(actual.costs.size());
  for (std::size_t cell = 0; cell < paces.size(); ++cell)
    paces[cell] = actual.costs[cell] / expected_.costs[cell];
  const auto median = paces.begin() + std::ssize(paces) / 2;
  std::ranges::nth_element(paces, median);
  const float pace = *median + 1e-30F;
  const float surprise = had_forecast_ ? longest_surprise : 4 * longest_surprise;
  for (std::size_t cell = 0; cell < paces.size(); ++cell) {
    actual.costs[cell] = std::clamp(actual.costs[cell] / pace, expected_.costs[cell] / surprise,
                                    expected_.costs[cell] * surprise);
  }
  corrections_ = blurred(actual);
  const std::vector<float> expected = blurred(expected_);
  for (std::size_t cell = 0; cell < paces.size(); ++cell) corrections_[cell] /= expected[cell];
}

}  // namespace tessarun::render
