#pragma once

#include <filesystem>
#include <vector>

#include "common/forest/forest.hpp"
#include "common/render/balance/view_features.hpp"
#include "common/store/sealed_file.hpp"

namespace tessarun::render {

inline constexpr SealedFormat model_format{"TESSMODL", "model", 1};

struct Model {
  static constexpr int axis_count = 15;

  /// From a cell's features to the logarithm of its seconds per pixel.
  forest::Forest costs;
  /// From a view's features to the x, as a share of the width, before which 1, 2 ... 15 sixteenths
  /// of the cost lie.
  std::vector<forest::Forest> axes;

  /// From 0 to 1, never falling.
  [[nodiscard]] std::vector<double> quantiles_for(const ViewFeatures& view_features) const;
};

/// Throws std::system_error.
void write_model(const std::filesystem::path& path, const Model& model);

/// Throws InputError for a damaged model, and for one with other features.
[[nodiscard]] Model read_model(const std::filesystem::path& path);

/// The names of all that the forests see, as models and recordings store them.
[[nodiscard]] std::vector<std::string> stored_feature_names();

}  // namespace tessarun::render
