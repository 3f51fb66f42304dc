#pragma once

#include <optional>

#include "master/life/board.hpp"

namespace tessarun::master {

/// Changes a board's engine to the one that should be fastest. That changes no result.
class LifePilot {
 public:
  struct Brief {
    std::uint64_t last_generation = 0;
    bool is_random = false;  ///< HashLife is then unlikely to win.
    /// Told of each change.
    std::function<void()> on_change{};
  };

  LifePilot(LifeBoard& board, Brief brief);

  /// For a pattern of this many squares of 32 cells a side.
  [[nodiscard]] static life::EngineKind first_engine(const life::Setup& setup,
                                                     const life::Box& live, double patches,
                                                     bool is_macrocell);

  /// May change the engine. Returns the most generations for the leg.
  [[nodiscard]] std::uint64_t begin_leg();
  /// Whether the leg should end early.
  [[nodiscard]] bool is_turn_over() const;
  void end_leg();

  /// At the memory limit. Returns whether another engine has taken over.
  [[nodiscard]] bool find_room();

 private:
  /// Of advancing.
  struct Effort {
    double seconds = 0;
    double generations = 0;

    [[nodiscard]] double rate() const { return generations / std::max(seconds, 1e-9); }
  };

  void review_dense();
  void review_tiles();
  void review_hash();
  /// Returns false if the memory has no room for that.
  bool change_to(life::EngineKind kind, double patches);
  [[nodiscard]] double generations_left() const;

  LifeBoard& board_;
  Brief brief_;
  std::array<bool, 3> is_ruled_out_{};  ///< By EngineKind, for lack of memory.

  std::optional<double> leg_start_;
  std::uint64_t leg_generation_ = 0;
  Effort turn_;    ///< Since the last change.
  Effort recent_;  ///< Since the last review.
  std::uint64_t next_review_ = 0;

  life::Box watched_;
  std::vector<life::Box> windows_;  ///< Within that, while a dense board is being watched.
  std::vector<std::uint64_t> digests_;

  double hash_turn_seconds_ = 0.1;
  double seconds_without_hash_ = 0;
  double seconds_lost_to_hash_ = 0;
  double last_trial_seconds_ = 0;
  std::optional<double> tile_rate_;  ///< Generations a second, when the tiles last had the board.
  double patches_at_that_rate_ = 0;
};

}  // namespace tessarun::master
