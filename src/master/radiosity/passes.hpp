#pragma once

#include "common/radiosity/kernel.hpp"
#include "common/radiosity/vertices.hpp"
#include "master/radiosity/options.hpp"
#include "master/radiosity/saved_bake.hpp"
#include "master/resume/farm_round.hpp"

namespace tessarun::master {

/// Runs a solver's rounds on the farm. Its construction and destruction are collective.
class Passes {
 public:
  /// Continues the round that `findings` and `batches` are of, if any.
  Passes(const Job& job, const RadiosityOptions& options, const radiosity::Model& model,
         radiosity::Solver& solver, radiosity::Findings findings,
         std::vector<radiosity::Batch> batches);

  [[nodiscard]] Resumable resumable();

  [[nodiscard]] const Farm<radiosity::Kernel>& farm() const { return farm_; }
  /// Once the passes are finished.
  [[nodiscard]] scene::LitMesh lit_mesh();
  /// Cast in this run.
  [[nodiscard]] std::uint64_t rays() const { return rays_; }

 private:
  [[nodiscard]] radiosity::SourceChanges plan();
  Ending take_round(RoundLoop& loop);
  void update();
  radiosity::FanFinder& fan_finder();
  void write(std::streambuf& file) const;

  const Job& job_;
  const RadiosityOptions& options_;
  radiosity::Solver& solver_;
  Farm<radiosity::Kernel> farm_;
  FarmRound<radiosity::Kernel> work_;
  std::optional<radiosity::FanFinder> fan_finder_;
  double samples_ = 0;  ///< That this run has to take in the round that is under way.
  std::uint64_t rays_ = 0;
};

}  // namespace tessarun::master
