#pragma once

#include <filesystem>
#include <vector>

#include "master/app/driver.hpp"
#include "master/life/board.hpp"

namespace tessarun::master {

/// The pictures and the population table of a run. Steps count generations from its first.
class LifeRecorder {
 public:
  /// What a checkpoint must hold for the files to come out as from one run.
  struct History {
    std::vector<std::uint64_t> populations;
    std::vector<Bytes> gif_frames;  ///< As PNG.
    life::Box seen;                 ///< The live cells of all frames so far.

    template <class Archive>
    void serialize(Archive& archive, unsigned /*version*/) {
      archive& populations& gif_frames& seen;
    }
  };

  [[nodiscard]] Options declare();

  /// Throws InputError.
  void prepare(const life::Grid& grid, std::uint64_t first_generation, std::uint64_t steps);
  [[nodiscard]] bool has_old_snapshots() const;

  /// The settings that shape the history, for a checkpoint's hash.
  [[nodiscard]] Bytes identity() const;
  [[nodiscard]] History& history() { return history_; }

  /// The first step after `step` at which there is something to record, or else the last.
  [[nodiscard]] std::uint64_t next_stop(std::uint64_t step) const;

  /// Records whatever is due. Throws std::system_error if a snapshot cannot be written.
  void record(LifeBoard& board, std::uint64_t step);

  /// For a run that is complete.
  void write_files(LifeBoard& board, const life::Box& live, Outcome& outcome) const;

 private:
  [[nodiscard]] bool takes_frames() const {
    return !gif_file_.empty() || !snapshot_folder_.empty();
  }
  [[nodiscard]] std::filesystem::path snapshot_path(std::uint64_t step) const;
  [[nodiscard]] image::GreyImage draw(LifeBoard& board, const life::Box& box) const;
  [[nodiscard]] image::GreyImage draw_frame(LifeBoard& board);
  void write_table() const;

  std::filesystem::path picture_file_;
  std::filesystem::path gif_file_;
  std::filesystem::path snapshot_folder_;
  std::filesystem::path table_file_;
  std::uint64_t frame_every_ = 0;
  std::uint64_t population_every_ = 1;
  int side_px_ = 640;

  life::Grid grid_;
  std::uint64_t first_generation_ = 0;
  std::uint64_t steps_ = 0;
  History history_;
};

}  // namespace tessarun::master
