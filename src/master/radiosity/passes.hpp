#pragma once

#include "common/radiosity/kernel.hpp"
#include "common/radiosity/solver.hpp"
#include "master/farm/farm.hpp"
#include "master/radiosity/options.hpp"
#include "master/radiosity/saved_bake.hpp"
#include "master/resume/checkpoint.hpp"

namespace tessarun::master {

/// Where the time of a solve went, in seconds.
struct PhaseTimes {
  double setup = 0;  ///< Sending the scene, and building its ray trees.
  double planning = 0;
  double visibility = 0;  ///< In the farm.
  double updating = 0;    ///< Bounces over the links, and refinement.
  double vertices = 0;
};

/// Runs a solver's rounds on the farm. Its construction and destruction are collective.
class Passes {
 public:
  Passes(const Job& job, const RadiosityOptions& options, const radiosity::Model& model,
         radiosity::Solver& solver, Checkpoint& checkpoint);

  /// Continues the round that `findings` and `batches` are of, if any, and runs the rest.
  Ending run(radiosity::Findings findings, std::vector<radiosity::Batch> batches, double deadline);

  /// Throws std::system_error.
  void save();

  [[nodiscard]] const Farm<radiosity::Kernel>& farm() const { return farm_; }
  [[nodiscard]] std::uint64_t rays() const { return rays_; }
  [[nodiscard]] const PhaseTimes& times() const { return times_; }

 private:
  [[nodiscard]] std::vector<radiosity::Batch> plan() const;
  Ending run_round(double deadline);
  void log_round(radiosity::Solver::Phase phase, std::uint64_t rays) const;
  [[nodiscard]] WritePayload payload(const radiosity::Findings& findings,
                                     std::function<std::vector<radiosity::Batch>()> batches) const;
  /// Adds the time since the last call to `phase`.
  void clock(double& phase);

  const Job& job_;
  const RadiosityOptions& options_;
  radiosity::Solver& solver_;
  Checkpoint& checkpoint_;
  double clocked_at_;
  Farm<radiosity::Kernel> farm_;
  radiosity::Findings findings_;
  std::vector<radiosity::Batch> batches_;
  std::uint64_t rays_ = 0;
  PhaseTimes times_;
};

}  // namespace tessarun::master
