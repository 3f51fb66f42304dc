#pragma once

#include "common/radiosity/mesh/element_tree.hpp"
#include "common/radiosity/model.hpp"

namespace tessarun::radiosity {

/// What is known of the light at a leaf or a sensor. The fields are as in Estimate.
struct Illumination {
  Rgb irradiance;
  std::array<float, 2> tilt{};
  float variance = 0;
  float variance_groups = 0;  ///< How many groups of samples the variance rests on.
  std::uint32_t samples = 0;  ///< At 0 the rest is a guess, which the next estimate replaces.
  float spread = 0;

  void blend(const Estimate& estimate);

  /// The mean square, over the leaf, of the tilt and of the part of it that noise explains.
  [[nodiscard]] float tilt_square() const {
    return (tilt[0] * tilt[0] + tilt[1] * tilt[1] + tilt[0] * tilt[1]) / 6;
  }
  [[nodiscard]] float tilt_noise() const {
    // Few samples are even over directions and over places, but not over both together.
    const auto count = static_cast<float>(std::max(samples, 2 * samples_per_group));
    return 2 * std::max(variance, spread * std::sqrt(2 * samples_per_group / count)) / count;
  }
  /// What turns the tilt into a share of the mean, without the part that noise explains.
  [[nodiscard]] float tilt_scale(Rgb reflectance) const {
    const float clear = tilt_square() - tilt_noise();
    const float brightness = dot(irradiance, reflectance);
    return samples > 0 && clear > 0 && brightness > 0 ? clear / tilt_square() / brightness : 0;
  }
};

/// All that the passes so far have found.
struct Solution {
  ElementTree tree;
  std::vector<Illumination>
      illuminations;  ///< By element. Only those of leaves are kept up to date.
  /// From the leaves of the first pass, in their order, to the elements of that pass.
  std::vector<Links> links;
  ElementId linked_elements = 0;
  /// The area that the base areas divide: all of it, or in an open scene what faces other parts.
  double focus_area = 0;

  [[nodiscard]] Rgb reflected(const Model& model, ElementId leaf) const {
    return illuminations[leaf].irradiance * model.problem.material_of(tree[leaf].patch).reflectance;
  }

  /// For a loop over scattered leaves, which would else wait on memory at each. Fetches those that
  /// follow `index`, of `count`.
  void prefetch_after(std::size_t index, std::size_t count, const auto& leaf_at) const {
    constexpr std::size_t lead = 6;
    const ElementId far = leaf_at(std::min(index + 2 * lead, count - 1));
    __builtin_prefetch(&tree[far]);
    __builtin_prefetch(&illuminations[far].samples);
    for (const PointId corner : tree[leaf_at(std::min(index + lead, count - 1))].corners)
      tree.points().prefetch(corner);
  }

  /// Spares the copying as it grows to this many elements.
  void reserve(std::size_t elements) {
    tree.reserve(elements);
    make_room(illuminations, elements);
  }

  /// How fast the leaf's irradiance grows along its surface, as a share of its mean. What noise
  /// explains is left out.
  [[nodiscard]] Vector32 relative_slope(const Model& model, ElementId leaf) const;
};

}  // namespace tessarun::radiosity
