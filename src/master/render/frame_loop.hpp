#pragma once

#include "common/render/balance/online_trainer.hpp"
#include "master/render/frame_times.hpp"
#include "master/render/frames_in_flight.hpp"
#include "master/render/input.hpp"
#include "master/render/rounds.hpp"
#include "master/render/saved_film.hpp"
#include "master/resume/farm_round.hpp"

namespace tessarun::master {

struct Balancing {
  render::Split split = render::Split::forest;
  bool steals = true;
  /// The default may do without the forest's forecasts, where they cost more than they save.
  bool is_default = true;
  std::optional<render::Model> model;
  bool keeps_log = false;
  int frames_in_flight = 0;  ///< At most; 0 chooses.
};

/// Runs a film's rounds on the farm. Its construction and destruction are collective.
class FrameLoop {
 public:
  /// Continues `start` if it `is_resumed`.
  FrameLoop(const Job& job, const RenderInput& input, const Balancing& balancing,
            FrameWriter& writer, SavedFilm start, bool is_resumed);

  [[nodiscard]] Resumable resumable();

  [[nodiscard]] const FilmState& state() const { return state_; }
  [[nodiscard]] const FarmStats& stats() const { return farm_.stats(); }
  [[nodiscard]] const FrameTimes& times() const { return times_; }
  /// Drawn in this run.
  [[nodiscard]] std::uint64_t pixels() const { return pixels_; }

 private:
  [[nodiscard]] bool draws() const { return state_.round < state_.frames; }
  [[nodiscard]] bool wants_probes() const;
  void plan_round();
  /// What can wait until the workers have their regions. Nothing may be saved before it.
  void finish_planning(const RenderFarm::AddTask& add);
  Ending take_round(RoundLoop& loop);
  void end_round();
  Ending draw_whole_frames(RoundLoop& loop);
  void add_to_checksum(std::uint64_t pixel_hash);
  void write(std::streambuf& file);
  [[nodiscard]] Progress::Reading progress() const;

  const Job& job_;
  const render::FrameSequence& sequence_;
  const Balancing& balancing_;
  FrameWriter& writer_;

  render::Grid tiles_;
  FilmState state_;
  RenderFarm farm_;
  render::Splitter splitter_;
  render::OnlineTrainer trainer_;
  FrameTimes times_;
  FramesInFlight in_flight_;

  render::Kernel::Round round_;
  FarmRound<render::Kernel> work_;
  std::vector<farm::WorkerId> preferred_workers_;
  std::optional<render::Plan> plan_;  ///< Nothing for a frame that an earlier run began.
  std::optional<render::FrameSetup> next_setup_;
  render::Kernel::CostProbe probe_;  ///< Of the frame being drawn.
  /// The round draws nothing, and whole frames follow it.
  bool is_draining_ = false;
  bool has_forest_ = false;
  bool is_planning_ = false;
  bool has_whole_picture_ = false;  ///< Of the round before, and not yet in the checksum.
  Picture picture_;
  int first_planned_;  ///< The first frame that this run plans.
  double round_began_at_ = 0;
  std::uint64_t pixels_ = 0;
};

}  // namespace tessarun::master
