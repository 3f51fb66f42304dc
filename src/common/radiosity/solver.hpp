#pragma once

#include <optional>

#include "common/radiosity/bounces.hpp"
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

  Solver(const Model& model, Accuracy accuracy, std::vector<Sensor> sensors);

  void resume(State state) { state_ = std::move(state); }
  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] const State& state() const { return state_; }
  [[nodiscard]] const std::vector<Sensor>& sensors() const { return sensors_; }
  [[nodiscard]] SensorReading reading(std::size_t sensor) const;
  [[nodiscard]] Phase phase() const;
  [[nodiscard]] bool is_at_sensors() const {
    return phase() == Phase::sensors || phase() == Phase::direct;
  }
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
