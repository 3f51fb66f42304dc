#pragma once

#include "common/forest/forest.hpp"

namespace tessarun::forest {

struct Examples {
  std::uint32_t feature_count = 0;
  std::vector<float> rows;  ///< feature_count finite values for each label.
  std::vector<float> labels;
};

struct TrainingOptions {
  int trees = 24;
  std::uint32_t depth = 9;
  int smallest_leaf = 8;
  std::uint64_t seed = 1;
  int threads = 1;
};

struct Trained {
  Forest forest;
  std::vector<double>
      importances;  ///< By feature, its share of the squared error that was removed.
};

/// Breiman's random forest: each tree sees rows drawn with replacement, and each fork chooses among
/// a random half of the features. Requires an example.
[[nodiscard]] Trained train(const Examples& examples, const TrainingOptions& options);

}  // namespace tessarun::forest
