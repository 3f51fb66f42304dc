#pragma once

#include <filesystem>
#include <vector>

#include "master/app/driver.hpp"
#include "master/life/course.hpp"
#include "master/outputs/file_series.hpp"
#include "master/resume/identity.hpp"

namespace tessarun::master {

/// The pictures and the population table of a run. Steps count generations from its first.
class LifeRecorder {
 public:
  /// What a checkpoint must hold for the files to come out as from one run.
  struct History {
    std::vector<std::uint64_t> populations;
    std::vector<Bytes> gif_frames;  ///< As PNG.
    life::Box seen;                 ///< The live cells of all frames so far.

    std::uint64_t snapshot_digest = 0;  ///< As in Written.
    /// The multiples of 2^64 in the populations, up to the last that has any.
    std::vector<std::uint64_t> carries;

    void add_population(life::Count population);
  };

  [[nodiscard]] Options declare();

  /// Throws InputError.
  void prepare(Outputs& outputs, const life::Grid& grid, std::uint64_t first_generation,
               std::uint64_t steps);
  /// Once the history is loaded. Nothing is recorded yet unless the owner is resumed, at `step`.
  /// Throws InputError.
  void open_snapshots(const Job& job, const Owner& owner, std::uint64_t step);

  /// The settings that shape the history.
  void add_to(Identity& identity) const;
  [[nodiscard]] Bytes released_inputs() const;
  [[nodiscard]] History& history() { return history_; }

  /// From `step` to the next frame, or else the last step, with the populations to count on the
  /// way.
  [[nodiscard]] worker::Engine::Goal next_goal(std::uint64_t step) const;

  /// At the start, and after each advance that made a step: records whatever is due. Throws
  /// WriteError if a snapshot cannot be written.
  void record(const Job& job, LifeBoard& board, std::uint64_t step,
              std::span<const life::Count> counted = {});

  /// For a run that is complete.
  void write_files(LifeBoard& board, const life::Box& live, Outcome& outcome);

 private:
  [[nodiscard]] bool takes_frames() const {
    return !gif_file_.empty() || !snapshot_folder_.empty();
  }
  [[nodiscard]] std::filesystem::path snapshot_pattern() const {
    return snapshot_folder_ / "generation-N.png";
  }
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
  std::optional<FileSeries> snapshots_;
};

}  // namespace tessarun::master
