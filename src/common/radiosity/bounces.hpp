#pragma once

#include "common/radiosity/solution_stats.hpp"
#include "common/system/threads.hpp"

namespace tessarun::radiosity {

/// Carries a change of light through all further bounces, over the links of the first pass.
class Bounces {
 public:
  /// The solution's links must not change from here on.
  Bounces(const Model& model, const Solution& solution, float base_area, Threads& threads);

  /// `change` is, by element, how much more each leaf reflects than the pass's rays saw. Adds what
  /// follows from that to the illuminations. Returns false if the light does not die away.
  /// `before` is of the light that the pass's rays saw, or null if this is the first.
  bool follow(Solution& solution, std::vector<Rgb> change, const SolutionStats* before,
              double tolerance) const;

 private:
  /// A colour in one register. The fourth lane is unused.
  using Quad = float __attribute__((vector_size(16)));

  /// The upper halves of a Quad's floats. So many more elements stay in the cache, and the rounding
  /// is far below the noise of the links.
  using ShortQuad = std::uint16_t __attribute__((vector_size(8)));

  struct Gatherer {
    ElementId element;
    std::uint32_t cluster;
    float area;
    float importance;
    Rgb reflectance;
  };

  struct Parent {
    ElementId element;
    ElementId first_child;
    float first_share;
  };

  /// The iteration's values, by gatherer.
  struct Flow {
    std::vector<Quad> reflected;
    std::vector<Quad> unshot;
    std::vector<Quad> arriving;
    std::vector<Quad> gained;
    std::vector<float> dark;      ///< Light well below this need not converge.
    std::vector<ShortQuad> shot;  ///< By element.
  };

  void spread_over_clusters(Flow& flow) const;
  [[nodiscard]] Flow start_flow(const Solution& solution, std::vector<Rgb> change) const;
  void shoot(Flow& flow) const;
  [[nodiscard]] Quad best_stride(const Flow& flow) const;
  [[nodiscard]] double take_step(Flow& flow, Quad stride) const;
  [[nodiscard]] double share_gained(const Flow& flow) const;

  std::vector<Gatherer> gatherers_;
  std::vector<std::array<ElementId, samples_per_group>> sources_;  ///< By gatherer.
  std::vector<Parent> parents_;                                    ///< Children first.
  const Model& model_;
  Threads& threads_;
  std::uint32_t clusters_ = 0;
  float highest_reflectance_ = 0;
};

}  // namespace tessarun::radiosity
