#pragma once

#include <optional>

#include "common/radiosity/bounces.hpp"
#include "common/radiosity/sensors.hpp"

namespace tessarun::radiosity {

/// Rank 0's side of the solution: it plans each round for the farm, and takes in what was found.
class Solver {
 public:
  enum class Phase : std::uint8_t { contacts, links, refining, gathering, sensors, done };

  /// All that changes, between two rounds.
  struct State {
    std::uint32_t round = 0;
    Solution solution;
    std::vector<Illumination> readings;  ///< By sensor.
    bool has_converged = true;
  };

  Solver(const Model& model, Accuracy accuracy, std::vector<Sensor> sensors);

  void resume(State state) { state_ = std::move(state); }
  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] const State& state() const { return state_; }
  [[nodiscard]] const std::vector<Sensor>& sensors() const { return sensors_; }
  [[nodiscard]] Phase phase() const;
  [[nodiscard]] SolutionStats stats() const { return {model_, state_.solution, accuracy_}; }

  // The next round.
  [[nodiscard]] Sources sources() const;
  [[nodiscard]] Batch work() const;

  /// Takes all that the round found, and moves on to the next, unless it must be repeated.
  void absorb(Findings findings);

 private:
  void absorb_light(Findings findings);

  const Model& model_;
  Accuracy accuracy_;
  std::vector<Sensor> sensors_;
  State state_;
  std::optional<Bounces> bounces_;
};

}  // namespace tessarun::radiosity
