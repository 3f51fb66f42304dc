#pragma once

#include <optional>

#include "common/radiosity/solution.hpp"
#include "common/system/threads.hpp"

namespace tessarun::radiosity {

/// Below this share of the typical brightness, a surface is held to an absolute error.
inline constexpr double nearly_black = 0.01;

/// How good the answer is to be.
struct Accuracy {
  double tolerance = 0.02;  ///< The relative error aimed at, in the mean over the surfaces.
  std::uint32_t most_samples = 4096;  ///< For one leaf.

  /// How many leaves a scene gets if its light is smooth.
  [[nodiscard]] double base_leaves() const { return 100 / tolerance; }
};

/// A look over a solution: the objects' means, and each leaf's measure against them.
class SolutionStats {
 public:
  SolutionStats(const Model& model, const Solution& solution, const Accuracy& accuracy,
                Threads& threads);

  [[nodiscard]] const Accuracy& accuracy() const { return accuracy_; }
  [[nodiscard]] const std::vector<ElementId>& leaves() const { return leaves_; }
  [[nodiscard]] Vector mean_radiosity(std::uint32_t object) const {
    return objects_[object].reflected + objects_[object].emitted;
  }
  /// A middling brightness of the lit surfaces, or 0 if none is lit.
  [[nodiscard]] double typical_brightness() const { return typical_brightness_; }

  /// A back that is darker is held to an absolute error. Most such are the insides of things, into
  /// which a little light has crept. It is a share of the dimmest front, and 0 if none is lit.
  [[nodiscard]] float dark_back() const { return dark_back_; }
  /// Whether a back of this brightness is worth reporting.
  [[nodiscard]] bool is_lit(double brightness) const { return brightness > 1e-3 * dark_back_; }

  /// On this patch, light well below this brightness is held to an absolute error.
  [[nodiscard]] float darkness(std::uint32_t patch) const {
    return objects_[model_.triangles[patch].object].darkness;
  }

  /// What the leaf's errors are relative to: its own brightness, unless nearly black. Positive.
  [[nodiscard]] float level(ElementId leaf) const { return levels_[leaf]; }

  /// As Receiver::share_per_brightness. It is less on an object that is too small to matter.
  [[nodiscard]] float share_per_brightness(ElementId leaf) const {
    return static_cast<float>(solution_.tree[leaf].area * object_of(leaf).share_per_power);
  }

  /// The relative variance of a sample, mixed with that of the leaf's ancestors and its
  /// object. Its own would starve the one whose samples missed a small, bright source.
  [[nodiscard]] float expected_variance(ElementId leaf) const { return variances_[leaf]; }

  /// The relative noise that is left, in the mean by importance.
  [[nodiscard]] double remaining_error() const;

 private:
  struct Object {
    Vector reflected;
    Vector emitted;
    double share_per_power = 0;
    double importance = 0;
    float darkness = 0;
  };

  [[nodiscard]] const Object& object_of(ElementId leaf) const {
    return objects_[model_.triangles[solution_.tree[leaf].patch].object];
  }

  /// What the variances need of a leaf, so that they need not look at the solution again.
  struct Row {
    std::uint32_t object;
    float share_of_object;
    float variance;
  };

  [[nodiscard]] std::vector<Row> add_up_objects();
  void rate_objects();
  void expect_variances(std::span<const Row> rows);

  const Model& model_;
  const Solution& solution_;
  Accuracy accuracy_;
  Threads& threads_;
  std::vector<ElementId> leaves_;
  std::vector<Object> objects_;
  std::vector<float> levels_;     ///< By element.
  std::vector<float> variances_;  ///< By element.
  double typical_brightness_ = 0;
  float dark_back_ = 0;
  mutable std::optional<double> remaining_error_;
};

}  // namespace tessarun::radiosity
