#include "master/render/filming.hpp"

#include <fmt/core.h>

namespace tessarun::master {
namespace {

using render::Kernel;
using render::Split;

Policy policy_for(const Balancing& balancing, const image::Film& film, int workers) {
  const bool steals = balancing.split == Split::forest && !balancing.forbids_stealing;
  // Rank 0 may be encoding a strip when a worker asks, so the worker must have a few in hand.
  const int strips_per_message = std::clamp(film.strips() / (4 * workers), 1, 6);
  return {.schedule = steals ? Schedule::split : Schedule::on_demand,
          .tasks_per_message = balancing.split == Split::queue ? 0 : strips_per_message};
}

}  // namespace

Filming::Filming(const Job& job, const Shoot& shoot, const Balancing& balancing, Reel& reel,
                 Checkpoint& checkpoint, SavedFilm start, bool is_resumed)
    : job_(job),
      director_(shoot.director()),
      balancing_(balancing),
      reel_(reel),
      checkpoint_(checkpoint),
      tiles_(shoot.tiles()),
      state_(std::move(start.state)),
      farm_(job.context, shoot.problem(reel.film().format, state_.ray_isa),
            policy_for(balancing, reel.film(), job.context.crew.workers())),
      splitter_(balancing.split, tiles_, job.context.crew.workers(),
                balancing.model ? &*balancing.model : nullptr),
      apprentice_(balancing.model ? 0 : state_.frames - state_.round,
                  job.context.world.allows_threads()),
      times_(job.context.crew),
      tasks_{std::move(start.tasks)},
      done_(std::move(start.done)) {
  picture_.paste(tiles_, done_);
  if (!is_resumed) {
    plan_round();
  } else if (draws()) {
    round_.drawn = director_.take(state_.round).view;
  }
}

Ending Filming::run(double deadline) {
  Progress progress(job_, "frames", state_.round);
  round_began_at_ = job_.now();
  while (!state_.is_finished()) {
    if (const Ending ending = run_round(deadline, progress); ending != Ending::complete)
      return ending;
    end_round();
    plan_round();
    if (!checkpoint_.is_due()) continue;
    finish_planning(tasks_.adder());
    checkpoint_.save_if_due(payload(done_, [this] { return tasks_.tasks; }));
  }
  return Ending::complete;
}

bool Filming::wants_surveys() const {
  return balancing_.split == Split::forest && job_.context.crew.workers() > 1 &&
         (balancing_.model || has_forest_ || apprentice_.is_learning());
}

void Filming::plan_round() {
  tasks_ = {};
  round_ = {};
  plan_.reset();
  is_planning_ = true;
  if (draws()) {
    render::Take take =
        next_take_ ? *std::exchange(next_take_, std::nullopt) : director_.take(state_.round);
    round_.drawn = std::move(take.view);
    tasks_.add_drawing(plan_.emplace(
        splitter_.plan({take.bearings, round_.drawn.lens, survey_.features, survey_.forecast})));
  }
  round_.new_forest = balancing_.model && !has_forest_ && wants_surveys()
                          ? balancing_.model->costs
                          : apprentice_.take_forest();
  has_forest_ |= round_.new_forest.trees() > 0;
  if (state_.round + 1 < state_.frames && wants_surveys()) {
    round_.surveyed = next_take_.emplace(director_.take(state_.round + 1)).view;
  }
}

void Filming::finish_planning(const RenderFarm::AddTask& add) {
  if (std::exchange(has_whole_picture_, false)) {
    state_.checksum = hash_of(to_bytes(std::array{state_.checksum, hash_of(picture_.srgb)}));
    if (reel_.film().format != image::Format::none)
      add_encoding(reel_.film(), picture_.pixels_to_encode(), add);
  }
  if (std::exchange(is_planning_, false) && next_take_) add_survey(tiles_.coarse(), add);
}

Ending Filming::run_round(double deadline, Progress& progress) {
  const auto show_progress = [&] {
    if (!progress.is_due()) return;
    const double frames = state_.round + static_cast<double>(picture_.pixels_drawn()) /
                                             static_cast<double>(tiles_.frame().pixels());
    progress.show(frames, std::max(state_.frames - frames, 0.0),
                  fmt::format("at frame {}", state_.round));
  };
  const auto watch = [&](const RenderFarm::Snapshot& now) {
    show_progress();
    checkpoint_.save_if_due(payload(now.result(), [&] { return now.remaining(); }));
    return true;
  };
  show_progress();
  const std::uint64_t pixels_before = picture_.pixels_drawn();
  auto [ending, done, remaining] =
      farm_.run(round_, std::move(tasks_.tasks),
                {.start = std::move(done_),
                 .preferred_workers = std::move(tasks_.preferred_workers),
                 .deadline = deadline,
                 .watch = watch,
                 .late_tasks = [this](const RenderFarm::AddTask& add) { finish_planning(add); },
                 .on_arrival = [this](Kernel::Result& part) { picture_.paste(tiles_, part); }});
  pixels_ += picture_.pixels_drawn() - pixels_before;
  done_ = std::move(done);
  tasks_ = {std::move(remaining)};
  times_.note_round(farm_.stats());
  return ending;
}

void Filming::end_round() {
  Kernel::Result done = std::exchange(done_, {});
  if (!done.codes.empty()) {
    std::vector<Bytes> strips;
    for (auto& [strip, code] : done.codes) strips.push_back(std::move(code));
    reel_.add(std::move(strips));
  }
  has_whole_picture_ = draws();
  picture_.drawn.clear();
  const double began_at = std::exchange(round_began_at_, job_.now());
  if (plan_) {
    const render::CostMap tile_seconds = tile_seconds_of(tiles_, done);
    splitter_.learn(tile_seconds);
    apprentice_.learn(survey_.features, tile_seconds);
    times_.add_frame(round_began_at_ - began_at);
    if (balancing_.keeps_log)
      state_.frame_log += times_.log_rows(state_.round, *plan_, tile_seconds);
  }
  survey_ = survey_of(done);
  ++state_.round;
}

WritePayload Filming::payload(const Kernel::Result& done,
                              std::function<std::vector<Kernel::Task>()> tasks) {
  return [this, &done, tasks = std::move(tasks)](std::streambuf& file) {
    state_.written = reel_.settle();
    SavedFilm::write(file, state_, picture_.patches(tiles_), done.codes, tasks());
  };
}

void Filming::save() {
  checkpoint_.save(payload(done_, [this] { return tasks_.tasks; }));
}

}  // namespace tessarun::master
