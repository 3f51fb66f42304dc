// A film is a pipeline three frames deep: round r draws frame r, encodes frame r - 1 and probes the
// costs of frame r + 1. The regions go out first, and the other tasks are made while they are
// drawn.
#include "master/render/frame_loop.hpp"

#include <fmt/core.h>

#include "common/store/checksum.hpp"

namespace tessarun::master {
namespace {

using render::Kernel;
using render::Split;

Policy policy_for(const Balancing& balancing, const image::OutputSpec& spec, int workers) {
  const bool steals = balancing.split == Split::forest && !balancing.forbids_stealing;
  // Rank 0 may be encoding a strip when a worker asks, so the worker must have a few in hand.
  const int strips_per_message = std::clamp(spec.strips() / (4 * workers), 1, 6);
  return {.schedule = steals ? Schedule::split : Schedule::on_demand,
          .tasks_per_message = balancing.split == Split::queue ? 0 : strips_per_message};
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
            policy_for(balancing, writer.spec(), job.context.crew.workers())),
      splitter_(balancing.split, tiles_, job.context.crew.workers(),
                balancing.model ? &*balancing.model : nullptr),
      trainer_(balancing.model ? 0 : state_.frames - state_.round,
               job.context.world.allows_threads()),
      times_(job.context.crew),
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
  return balancing_.split == Split::forest && job_.context.crew.workers() > 1 &&
         (balancing_.model || has_forest_ || trainer_.is_learning());
}

void FrameLoop::plan_round() {
  const mpi::Phase phase = job_.phase("plan");
  round_ = {};
  plan_.reset();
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
    state_.checksum = hash_of(to_bytes(std::array{state_.checksum, hash_of(picture_.srgb)}));
    if (writer_.spec().format != image::Format::none)
      add_encoding(writer_.spec(), picture_.pixels_to_encode(), add);
  }
  if (std::exchange(is_planning_, false) && next_setup_) add_probes(tiles_.coarse(), add);
}

Ending FrameLoop::take_round(RoundLoop& loop) {
  const std::uint64_t pixels_before = picture_.pixels_drawn();
  const Ending ending =
      work_.run(farm_, loop,
                {.preferred_workers = std::exchange(preferred_workers_, {}),
                 .late_tasks = [this](const RenderFarm::AddTask& add) { finish_planning(add); },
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
  SavedFilm::write(file, state_, picture_.patches(tiles_), work_.found().codes, work_.remaining());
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
