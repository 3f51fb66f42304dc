#pragma once

#include "common/store/sealed_file.hpp"
#include "master/life/recorder.hpp"

namespace tessarun::master {

/// A change to what these functions store needs a new version and a migration.
inline constexpr SealedFormat life_checkpoint_format{"TESSLIFE", "Life checkpoint", 2};

/// What a checkpoint holds before its cells.
struct SavedRunHead {
  std::uint64_t steps_done = 0;
  life::Box live;
  /// For people; version 1 lacks both.
  std::optional<std::uint64_t> steps_wanted{};
  std::string description{};
};

/// Finds the live box itself.
void save_run(std::streambuf& file, const SavedRunHead& head, const LifeRecorder::History& history,
              LifeBoard& board);

[[nodiscard]] SavedRunHead load_run_head(Unsealed& file, LifeRecorder::History& history);

/// After load_run_head().
void load_run_cells(std::streambuf& file, LifeBoard& board);

std::optional<double> describe_life_run(Unsealed& file, Outcome& outcome);

}  // namespace tessarun::master
