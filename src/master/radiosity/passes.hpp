#pragma once

#include "common/radiosity/kernel.hpp"
#include "common/radiosity/vertices.hpp"
#include "master/radiosity/bounce_team.hpp"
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
  /// Once, when the passes are finished.
  [[nodiscard]] scene::LitMesh lit_mesh();
  /// Cast in this run.
  [[nodiscard]] std::uint64_t rays() const { return rays_; }
  [[nodiscard]] std::uint64_t bytes_sent() const { return farm_.bytes_sent() + team_.bytes_sent(); }

 private:
  Ending take_round(RoundLoop& loop);
  [[nodiscard]] radiosity::SourceChanges source_changes();
  void plan();
  [[nodiscard]] radiosity::Batch take_batch(radiosity::Backlog& backlog) const;
  [[nodiscard]] std::optional<radiosity::Batch> next_batch();
  bool work_ahead(const radiosity::Findings& so_far, const Dispatcher::Poll& poll);
  void update();
  void log_last_pass();
  radiosity::Vertices& vertices();
  void write(std::streambuf& file) const;

  const Job& job_;
  const RadiosityOptions& options_;
  radiosity::Solver& solver_;
  BounceTeam team_;
  Farm<radiosity::Kernel> farm_;
  FarmRound<radiosity::Kernel> work_;
  std::optional<radiosity::TracedScene> traced_;  ///< If rank 0 has no kernel.
  std::optional<radiosity::Vertices> vertices_;
  /// The round's work that the farm has not had. Nothing until the round is planned.
  std::optional<radiosity::Backlog> backlog_;
  double resumed_samples_ = 0;  ///< Those of the checkpoint's batches, until their round ends.
  std::uint64_t rays_ = 0;
  std::optional<std::uint64_t> rays_of_last_pass_;  ///< Until it is logged.
};

}  // namespace tessarun::master
