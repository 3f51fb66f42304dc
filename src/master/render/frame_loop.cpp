// A film is a pipeline three frames deep: round r draws frame r, encodes frame r - 1 and probes the
// costs of frame r + 1. The regions go out first, and the other tasks are made while they are
// drawn. Where whole frames would be faster, a round drains the pipeline, and FramesInFlight draws
// the rest.
#include "master/render/frame_loop.hpp"

#include <fmt/core.h>

#include "common/store/checksum.hpp"

namespace tessarun::master {
namespace {

using render::Kernel;
using render::Split;

constexpr int frames_between_choices = 64;

// Among fewer, a few steals even out a frame for less than its probes would cost.
constexpr int fewest_workers_to_probe_for = 8;

Policy policy_for(const Balancing& balancing, const image::OutputSpec& spec,
                  const farm::WorkerMap& workers) {
  const Schedule schedule = balancing.steals ? Schedule::split : Schedule::on_demand;
  if (balancing.split == Split::queue) return {.schedule = schedule};
  // Probes and strips are then kept for whoever ends a region early.
  if (balancing.steals && !workers.master_computes)
    return {.schedule = schedule, .tasks_in_flight = 1};
  // Rank 0 may be encoding a strip when a worker asks, so the worker must have a few in hand.
  return {.schedule = schedule,
          .tasks_per_message = std::clamp(spec.strips() / (4 * workers.workers()), 1, 6)};
}

}  // namespace

FrameLoop::FrameLoop(const Job& job, const RenderInput& input, const Balancing& balancing,
                     FrameWriter& writer, SavedFilm start, bool is_resumed)
    : job_(job),
      sequence_(input.sequence()),
      balancing_(balancing),
      writer_(writer),
      tiles_(input.tiles()),
      state_(std::move(start.state)),
      farm_(job.context, input.problem(writer.spec().format, state_.ray_isa),
            policy_for(balancing, writer.spec(), job.context.crew),
            [this] { sequence_.prepare(); }),
      splitter_(balancing.split, tiles_, job.context.crew.workers(),
                balancing.model ? &*balancing.model : nullptr),
      trainer_(balancing.model ? 0 : state_.frames - state_.round),
      times_(job.context.crew),
      in_flight_(job, sequence_, writer, balancing.frames_in_flight),
      first_planned_(state_.round + (is_resumed ? 1 : 0)),
      round_began_at_(job.now()) {
  work_.result = std::move(start.done);
  work_.tasks = std::move(start.tasks);
  picture_.paste(tiles_, work_.result);
  if (!is_resumed) {
    plan_round();
  } else if (draws()) {
    round_.drawn = sequence_.setup(state_.round).view;
  }
}

Resumable FrameLoop::resumable() {
  return {.is_finished = [this] { return state_.is_finished(); },
          .take_round = [this](RoundLoop& loop) { return take_round(loop); },
          .write = [this](std::streambuf& file) { write(file); },
          .progress = [this] { return progress(); }};
}

bool FrameLoop::wants_probes() const {
  return balancing_.split == Split::forest &&
         job_.context.crew.workers() >= (balancing_.is_default ? fewest_workers_to_probe_for : 2) &&
         (balancing_.model || has_forest_ || trainer_.is_learning());
}

void FrameLoop::plan_round() {
  const mpi::Phase phase = job_.phase("plan");
  round_ = {};
  plan_.reset();
  if (!is_draining_)
    is_draining_ = (state_.round - first_planned_) % frames_between_choices == 0 &&
                   in_flight_.pay_off(state_.round);
  if (is_draining_) return;
  is_planning_ = true;
  if (draws()) {
    render::FrameSetup setup =
        next_setup_ ? *std::exchange(next_setup_, std::nullopt) : sequence_.setup(state_.round);
    round_.drawn = std::move(setup.view);
    RoundTasks drawing;
    drawing.add_drawing(plan_.emplace(splitter_.plan(
        {setup.view_features, round_.drawn.lens, probe_.features, probe_.forecast})));
    work_.tasks = std::move(drawing.tasks);
    preferred_workers_ = std::move(drawing.preferred_workers);
  }
  round_.new_forest = balancing_.model && !has_forest_ && wants_probes() ? balancing_.model->costs
                                                                         : trainer_.take_forest();
  has_forest_ |= round_.new_forest.trees() > 0;
  if (state_.round + 1 < state_.frames && wants_probes()) {
    round_.probed = next_setup_.emplace(sequence_.setup(state_.round + 1)).view;
  }
}

void FrameLoop::finish_planning(const RenderFarm::AddTask& add) {
  if (std::exchange(has_whole_picture_, false)) {
    add_to_checksum(hash_of(picture_.srgb));
    if (writer_.spec().format != image::Format::none)
      add_encoding(writer_.spec(), picture_.pixels_to_encode(), add);
  }
  if (std::exchange(is_planning_, false) && next_setup_) add_probes(tiles_.coarse(), add);
}

void FrameLoop::add_to_checksum(std::uint64_t pixel_hash) {
  state_.checksum = hash_of(to_bytes(std::array{state_.checksum, pixel_hash}));
}

Ending FrameLoop::draw_whole_frames(RoundLoop& loop) {
  return in_flight_.run(farm_, loop, state_.round, [this](std::uint64_t pixel_hash) {
    add_to_checksum(pixel_hash);
    pixels_ += tiles_.frame().pixels();
    times_.add_whole_frame(job_.now() - std::exchange(round_began_at_, job_.now()));
    // No round is needed to encode the last one.
    if (++state_.round == state_.frames) ++state_.round;
  });
}

Ending FrameLoop::take_round(RoundLoop& loop) {
  if (is_draining_ && !has_whole_picture_ && work_.tasks.empty()) return draw_whole_frames(loop);
  const std::uint64_t pixels_before = picture_.pixels_drawn();
  const Ending ending =
      work_.run(farm_, loop,
                {.preferred_workers = std::exchange(preferred_workers_, {}),
                 .late_tasks =
                     [this](const RenderFarm::AddTask& add) {
                       finish_planning(add);
                       trainer_.grow();
                     },
                 .on_arrival = [this](Kernel::Result& part) { picture_.paste(tiles_, part); }},
                round_);
  pixels_ += picture_.pixels_drawn() - pixels_before;
  times_.note_round(farm_.stats());
  if (ending != Ending::complete) return ending;
  end_round();
  plan_round();
  return ending;
}

void FrameLoop::end_round() {
  Kernel::Result done = std::exchange(work_.result, {});
  if (!done.codes.empty()) {
    std::vector<Bytes> strips;
    for (auto& [strip, code] : done.codes) strips.push_back(std::move(code));
    writer_.add(std::move(strips));
  }
  if (is_draining_) return;
  has_whole_picture_ = draws();
  picture_.drawn.clear();
  const double began_at = std::exchange(round_began_at_, job_.now());
  if (plan_) {
    const render::CostMap tile_seconds = tile_seconds_of(tiles_, done);
    splitter_.learn(tile_seconds);
    trainer_.learn(probe_.features, tile_seconds);
    times_.add_frame(round_began_at_ - began_at);
    if (balancing_.keeps_log)
      state_.frame_log += times_.log_rows(state_.round, *plan_, tile_seconds);
  }
  probe_ = probe_of(done);
  ++state_.round;
}

void FrameLoop::write(std::streambuf& file) {
  finish_planning([this](Kernel::Task task) { work_.tasks.push_back(std::move(task)); });
  state_.written = writer_.settle();
  RoundTasks round{work_.remaining()};
  if (is_draining_ && draws()) round.add_rows(tiles_);
  SavedFilm::write(file, state_, picture_.patches(tiles_), work_.found().codes,
                   std::move(round.tasks));
}

Progress::Reading FrameLoop::progress() const {
  const double frames = state_.round + static_cast<double>(picture_.pixels_drawn()) /
                                           static_cast<double>(tiles_.frame().pixels());
  return {.unit = "frames",
          .done = frames,
          .remaining = std::max(state_.frames - frames, 0.0),
          .note = fmt::format("at frame {}", state_.round)};
}

}  // namespace tessarun::master
