#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "common/render/balance/cost_map.hpp"
#include "common/render/balance/model.hpp"
#include "common/render/balance/view_features.hpp"

namespace tessarun::render {

enum class Split : std::uint8_t { even, coherence, axis_forest, forest, interleave, queue };

inline constexpr std::array split_names{"even",   "coherence",  "axis-forest",
                                        "forest", "interleave", "queue"};

[[nodiscard]] inline std::string_view name_of(Split split) {
  return split_names.at(static_cast<std::size_t>(split));
}

/// All that is known of a frame before it is drawn.
struct FrameForecast {
  ViewFeatures view_features;
  Lens lens;
  std::span<const float> features;  ///< Of the coarse cells, or nothing.
  std::span<const float> forecast;  ///< The cost forest's log densities for them, or nothing.
};

/// Who draws what.
struct Plan {
  /// By worker.
  std::vector<std::vector<Rect>> shares;
  std::vector<Rect> queue;     ///< For whoever is free.
  bool is_of_regions = false;  ///< Then each share is one rectangle, which may be empty.
};

/// Splits the frames of one film, in their order. Real runs and replays share it, and it learns a
/// frame's costs only after it has planned that frame.
class Splitter {
 public:
  /// `model` is needed for axis_forest alone, and must outlive the splitter.
  Splitter(Split split, const Grid& tiles, int workers, const Model* model);

  [[nodiscard]] Plan plan(const FrameForecast& upcoming);

  /// The times of the tiles of the frame last planned.
  void learn(const CostMap& tile_seconds);

 private:
  [[nodiscard]] std::vector<Rect> corrected_split(const FrameForecast& upcoming);
  [[nodiscard]] float correction_for(int cell, const FrameForecast& upcoming) const;
  [[nodiscard]] std::vector<Rect> strips_for(const ViewFeatures& view_features) const;
  [[nodiscard]] Plan interleaved() const;
  void learn_region_times(const CostMap& tile_seconds);
  void learn_errors(const CostMap& tile_seconds);

  Split split_;
  Grid tiles_;
  Grid cells_;
  int workers_;
  const Model* model_;
  std::vector<Rect> regions_;
  /// What is expected of the next frame or, for the forest, was expected of the last.
  CostMap expected_;
  std::vector<float> corrections_;
  std::optional<ViewFeatures> last_view_;
  Lens last_lens_;
  bool had_forecast_ = false;
};

}  // namespace tessarun::render
