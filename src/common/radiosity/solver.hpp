#pragma once

#include <optional>

#include "common/radiosity/backlog.hpp"
#include "common/radiosity/gatherers.hpp"
#include "common/radiosity/refinement.hpp"
#include "common/radiosity/sensors.hpp"

namespace tessarun::radiosity {

/// Rank 0's side of the solution: it plans each round for the farm, and takes in what was found.
class Solver {
 public:
  enum class Phase : std::uint8_t { contacts, links, refining, gathering, sensors, direct, done };

  /// All that changes, between two rounds.
  struct State {
    std::uint32_t round = 0;
    Solution solution;
    /// Each sensor's replicates, and after them all, each sensor's direct light.
    std::vector<Illumination> readings;
    bool has_converged = true;
  };

  /// Other ranks that follow a pass's bounces. The members are called in turn, with rank 0's work
  /// between them.
  class Helpers {
   public:
    virtual ~Helpers() = default;
    /// The impulses are not ready yet.
    virtual void alert(const Bounces& bounces) = 0;
    /// Returns whether any rank has set about them.
    virtual bool begin(const Bounces& bounces) = 0;
    /// Fills in the `gains`, or returns nothing if the bounces are left to rank 0.
    virtual std::optional<Bounces::Result> end(std::span<Rgb> gains) = 0;
  };

  Solver(const Model& model, Accuracy accuracy, std::vector<Sensor> sensors, int threads = 1);

  void resume(State state) {
    state_ = std::move(state);
    stats_.reset();
  }
  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] const State& state() const { return state_; }
  [[nodiscard]] const std::vector<Sensor>& sensors() const { return sensors_; }
  [[nodiscard]] SensorReading reading(std::size_t sensor) const;
  [[nodiscard]] Phase phase() const;
  [[nodiscard]] bool is_at_sensors() const {
    return phase() == Phase::sensors || phase() == Phase::direct;
  }
  /// Valid until the next absorb().
  [[nodiscard]] const SolutionStats& stats() const {
    return stats_ ? *stats_ : stats_.emplace(model_, state_.solution, accuracy_, *threads_);
  }
  /// For the work between rounds.
  [[nodiscard]] Threads& threads() const { return *threads_; }

  // The next round.
  /// Since the last call.
  [[nodiscard]] SourceChanges source_changes();
  /// Valid until the next absorb().
  [[nodiscard]] Backlog work() const;
  /// For all that the round may find.
  void make_room_in(Findings& findings) const;
  /// Does the part of absorb() that needs no findings, so that rank 0 can while the round runs.
  void work_ahead();
  /// Does more of it, with the round's findings so far, to which the threads' poll may add. That
  /// takes a copy of the light, since the state must stay as the round began.
  void absorb_ahead(const Findings& so_far);

  /// Takes all that the round found, and moves on to the next, unless it must be repeated.
  void absorb(Findings findings, Helpers* helpers = nullptr);

 private:
  [[nodiscard]] Sight sight() const;
  Gatherers& gatherers();
  [[nodiscard]] bool is_in_later_pass() const {
    return phase() == Phase::refining || phase() == Phase::gathering;
  }
  /// About how many the mesh will have after this round.
  [[nodiscard]] std::size_t next_elements() const;
  void prepare_for_later_passes();
  void blend(std::span<const Estimate> estimates, std::vector<Illumination>& illuminations);
  void absorb_light(Findings findings, Helpers* helpers);

  const Model& model_;
  Accuracy accuracy_;
  std::vector<Sensor> sensors_;
  State state_;
  std::unique_ptr<Threads> threads_;
  std::optional<Solution> uncut_mesh_;
  std::optional<Gatherers> gatherers_;
  Refiner refiner_;
  mutable std::optional<SolutionStats> stats_;
  SourceFeed feed_;
  bool has_worked_ahead_ = false;
  bool absorbs_ahead_ = false;
  // What absorb_ahead() has made of this round's first findings, and how many those are.
  std::vector<Illumination> blended_;
  std::size_t estimates_taken_ = 0;
  std::size_t near_shares_taken_ = 0;
};

}  // namespace tessarun::radiosity
