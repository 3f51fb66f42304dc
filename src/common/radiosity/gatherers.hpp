#pragma once

#include "common/radiosity/bounces.hpp"
#include "common/radiosity/solution_stats.hpp"
#include "common/radiosity/source_feed.hpp"

namespace tessarun::radiosity {

/// Rank 0's side of the Bounces: it takes a pass's change from the leaves to their gatherers, and
/// the gains back.
class Gatherers {
 public:
  /// The solution's links must not change from here on.
  Gatherers(const Model& model, Solution& solution, float base_area, Threads& threads);

  /// Only to spare the first look_ahead() the time, once the first pass's impulses are set.
  void find_clusters();
  /// Notes the light that a later pass's rays see, once for each pass. It can be done while they
  /// are cast, and must be before blend().
  void look_ahead(const SolutionStats& stats, Sight sight);
  /// It holds for as long as this does, even if the mesh is refined.
  [[nodiscard]] Bounces bounces(double tolerance) const;
  /// Takes some of a pass's estimates into the solution's `illuminations`, or a copy of them.
  void blend(std::span<const Estimate> estimates, std::vector<Illumination>& illuminations);
  /// Those of the bounces, once all the pass's estimates are blended.
  void set_impulses();
  /// Gives each leaf its gatherer's.
  void add(std::span<const Rgb> gains);

  /// False if the light does not die away.
  [[nodiscard]] bool has_converged(const Bounces::Result& result) const;

 private:
  struct Member {
    std::uint32_t cluster;
    float area;
  };

  void spread_over_clusters();
  [[nodiscard]] std::span<const Branch> later_branches() const {
    return solution_.tree.branches(solution_.linked_elements);
  }

  const Model& model_;
  Solution& solution_;
  Threads& threads_;
  float base_area_;
  float highest_reflectance_ = 0;
  std::uint32_t clusters_ = 0;
  std::vector<Branch> branches_;
  // By gatherer.
  std::vector<ElementId> elements_;
  std::vector<Gatherer> gatherers_;
  std::vector<Member> members_;  ///< Empty in the first pass.
  std::vector<Impulse> impulses_;
  /// By element: a pass's change, and then its gains.
  std::vector<Rgb> light_;
};

}  // namespace tessarun::radiosity
