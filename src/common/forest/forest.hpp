#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "common/store/raw_vector.hpp"

namespace tessarun::forest {

/// Regression trees of one depth, each complete and stored level by level, so that prediction has
/// no branches. A branch that ended early is padded with forks whose sides are equal.
struct Forest {
  struct Fork {
    std::uint32_t feature = 0;
    float threshold = 0;  ///< Smaller values go left.
  };

  static constexpr std::uint32_t deepest = 12;

  std::uint32_t feature_count = 0;
  std::uint32_t depth = 0;
  std::vector<Fork> forks;  ///< 2^depth for each tree. The root is 1, and n leads to 2n and 2n + 1.
  std::vector<float> leaves;  ///< 2^depth for each tree.

  [[nodiscard]] std::size_t trees() const { return leaves.size() >> depth; }

  /// Whether predict() is safe on rows of this many features, and finite.
  [[nodiscard]] bool is_sound(std::size_t features) const;

  /// The mean of the trees for each row of feature_count values.
  [[nodiscard]] std::vector<float> predict(std::span<const float> rows) const;

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_raw(archive, feature_count, depth, forks, leaves);
  }
};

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

/// Requires an example.
[[nodiscard]] Trained train(const Examples& examples, const TrainingOptions& options);

}  // namespace tessarun::forest
