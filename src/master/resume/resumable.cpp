#include "master/resume/resumable.hpp"

#include "common/io/output_stream.hpp"
#include "common/mpi/heartbeat.hpp"
#include "common/system/signals.hpp"
#include "common/text/text.hpp"
#include "master/launch/checks.hpp"

namespace tessarun::master {

RoundLoop::RoundLoop(const Job& job, Checkpoint& checkpoint, const Resumable& state)
    : job_(job),
      checkpoint_(checkpoint),
      state_(state),
      deadline_(job.deadline()),
      saved_at_(job.now()) {
  schedule_save(0);
  restart_progress();
}

void RoundLoop::restart_progress() {
  if (state_.progress) progress_.emplace(job_, state_.progress);
}

void RoundLoop::schedule_save(double last_save_seconds) {
  constexpr double shortest_default_seconds = 30;
  constexpr double share_of_time_for_saving = 0.01;
  next_save_time_ =
      job_.now() + job_.options.checkpoint_every_seconds.value_or(std::max(
                       shortest_default_seconds, last_save_seconds / share_of_time_for_saving));
}

// It comes before the save, since there may be no time to say it afterwards.
void RoundLoop::warn_of_kill(std::string_view event) {
  const std::optional<std::string> advice = clean_stop_advice();
  if (!advice || job_.options.checkpoint.empty() || std::exchange(has_warned_, true)) return;
  job_.log.warn(
      fmt::format("{}; saving now. Unless the next line says that it is saved, the last {} of work "
                  "are lost. {}",
                  event, duration_text(job_.now() - saved_at_), *advice));
}

bool RoundLoop::is_save_due() {
  if (job_.options.checkpoint.empty()) return false;
  if (take_continue_signal() && is_under_open_mpirun()) {
    warn_of_kill("mpirun has sent SIGCONT, as it does two seconds before it kills the ranks");
    save_soon();
  }
  return mpi::lost_rank() || job_.now() >= next_save_time_;
}

void RoundLoop::save() {
  if (job_.options.checkpoint.empty()) return;
  const mpi::Phase phase = job_.phase("save");
  const double start = job_.now();
  schedule_save(0);
  checkpoint_.save(state_.write);
  saved_at_ = start;
  is_saved_ = true;
  schedule_save(job_.now() - start);
  if (std::exchange(has_warned_, false))
    job_.log.warn(job_.options.checkpoint.string() + " is saved");
}

bool RoundLoop::wants_pause() {
  if (progress_) progress_->show_if_due();
  return is_save_due() || job_.now() >= deadline_;
}

void RoundLoop::poll() {
  if (progress_) progress_->show_if_due();
  try {
    if (is_save_due()) save();
  } catch (const WriteError& error) {
    job_.log.warn(fmt::format("{}; carrying on, and any earlier checkpoint stands", error.what()));
  }
}

Ending RoundLoop::take_rounds() {
  while (!state_.is_finished()) {
    const Ending ending = state_.take_round(*this);
    is_saved_ = false;
    if (ending != Ending::complete || state_.is_finished()) return ending;
    poll();
    if (stop_signal_received()) return Ending::signal;
    if (job_.now() >= deadline_) return Ending::time_limit;
  }
  return Ending::complete;
}

Outcome RoundLoop::run() {
  Outcome outcome{.resumed = checkpoint_.owner().is_resumed};
  try {
    outcome.ending = take_rounds();
  } catch (const WriteError& error) {
    // The state has gone past its output, so it is not saved.
    outcome.ending = Ending::failure;
    outcome.failures.emplace_back(error.what());
  }
  progress_.reset();
  if (outcome.ending != Ending::failure && !is_saved_) {
    if (termination_received()) warn_of_kill("the launcher may kill the ranks at any moment");
    outcome.try_to_write([this] { save(); });
  }
  job_.begin_writing();
  return outcome;
}

}  // namespace tessarun::master
