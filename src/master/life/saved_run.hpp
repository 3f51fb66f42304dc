#pragma once

#include "common/base/sealed_file.hpp"
#include "master/life/recorder.hpp"

namespace tessarun::master {

/// A change to what these functions store needs a new version and a migration.
inline constexpr SealedFormat life_checkpoint_format{"TESSLIFE", "Life checkpoint", 1};

/// What a checkpoint holds before its cells.
struct SavedRunHead {
  std::uint64_t steps_done = 0;
  life::Box live;
};

void save_run(std::streambuf& file, std::uint64_t steps_done, const LifeRecorder::History& history,
              LifeBoard& board);

[[nodiscard]] SavedRunHead load_run_head(std::streambuf& file, LifeRecorder::History& history);

/// After load_run_head().
void load_run_cells(std::streambuf& file, LifeBoard& board);

}  // namespace tessarun::master
