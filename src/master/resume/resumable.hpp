// The one loop that every long job runs in. It owns the deadline, the signals, the periodic and
// final saves, the progress line and the clock.
#pragma once

#include "master/report/progress.hpp"
#include "master/resume/checkpoint.hpp"

namespace tessarun::master {

class RoundLoop;

/// A job's state, as the loop sees it.
struct Resumable {
  std::function<bool()> is_finished;
  /// Does the next piece of work. Anything but Ending::complete ends the loop.
  std::function<Ending(RoundLoop&)> take_round;
  /// The payload of a checkpoint. Called between rounds, and from RoundLoop::poll().
  WritePayload write;
  /// Called at those times too. It may be left out.
  std::function<Progress::Reading()> progress{};
};

/// What a round may ask of the loop.
class RoundLoop {
 public:
  RoundLoop(const Job& job, Checkpoint& checkpoint, const Resumable& state);

  /// A time of Job::now().
  [[nodiscard]] double deadline() const { return deadline_; }

  /// For a round whose state can be saved as it goes: shows progress, and saves if that is due.
  void poll();

  /// For any other: shows progress, and says whether the round should end for a save or a stop.
  [[nodiscard]] bool wants_pause();

  void save_soon() { next_save_time_ = -never; }
  /// For a job whose progress is counted anew.
  void restart_progress();

  /// Takes rounds until the job is finished or stopped, and saves it.
  [[nodiscard]] Outcome run();

 private:
  [[nodiscard]] Ending take_rounds();
  [[nodiscard]] bool is_save_due();
  void schedule_save(double last_save_seconds);
  void save();
  void warn_of_kill(std::string_view event);

  const Job& job_;
  Checkpoint& checkpoint_;
  const Resumable& state_;
  double deadline_;
  double saved_at_;  ///< Or when the run began.
  double next_save_time_ = never;
  bool is_saved_ = false;  ///< As the state stands.
  bool has_warned_ = false;
  std::optional<Progress> progress_;
};

/// The driver of a command that resumes.
class ResumableDriver : public Driver {
 public:
  [[nodiscard]] bool can_resume() const override { return true; }

 protected:
  /// For prepare(). Returns what an earlier run saved, or null. Throws InputError.
  Unsealed* open_checkpoint(const Job& job, const Checkpoint::Spec& spec) {
    return checkpoint_.emplace(job, spec).saved();
  }

  /// For the outputs that grow.
  [[nodiscard]] const Owner& owner() const { return checkpoint_.value().owner(); }

  /// For run(), once. What follows it counts as writing.
  [[nodiscard]] Outcome run_rounds(const Job& job, const Resumable& state) {
    return RoundLoop(job, checkpoint_.value(), state).run();
  }

 private:
  std::optional<Checkpoint> checkpoint_;
};

}  // namespace tessarun::master
