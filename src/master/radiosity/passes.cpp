#include "master/radiosity/passes.hpp"

#include <fmt/core.h>

#include "common/text/text.hpp"

namespace tessarun::master {
namespace {

using radiosity::Batch;
using Phase = radiosity::Solver::Phase;

// In samples: from a fraction of a millisecond to some tens.
constexpr double smallest_batch = 2048;
constexpr double largest_batch = 131072;
constexpr double batches_per_worker = 12;

}  // namespace

Passes::Passes(const Job& job, const RadiosityOptions& options, const radiosity::Model& model,
               radiosity::Solver& solver, radiosity::Findings findings, std::vector<Batch> batches)
    : job_(job),
      options_(options),
      solver_(solver),
      farm_(job.context, model.problem, {.tasks_in_flight = options.batches_in_flight}) {
  work_.result = std::move(findings);
  work_.tasks = std::move(batches);
}

Resumable Passes::resumable() {
  const auto progress = [this]() -> Progress::Reading {
    const double left = work_.remaining_weight();
    return {.unit = "samples",
            .done = samples_ - left,
            .remaining = left,
            .note = fmt::format("in pass {}", solver_.state().round)};
  };
  return {.is_finished = [this] { return solver_.phase() == Phase::done; },
          .take_round = [this](RoundLoop& loop) { return take_round(loop); },
          .write = [this](std::streambuf& file) { write(file); },
          .progress = progress};
}

radiosity::SourceChanges Passes::plan() {
  const mpi::Phase phase = job_.phase("plan");
  if (work_.tasks.empty()) {
    const Batch work = solver_.work();
    const double share =
        radiosity::Kernel::weight(work) / (batches_per_worker * job_.context.crew.workers());
    const auto size = static_cast<std::uint64_t>(std::clamp(share, smallest_batch, largest_batch));
    work_.tasks = in_batches(work, options_.batch_size > 0 ? options_.batch_size : size);
  }
  for (const Batch& batch : work_.tasks) samples_ += radiosity::Kernel::weight(batch);
  return solver_.source_changes();
}

Ending Passes::take_round(RoundLoop& loop) {
  const std::uint64_t rays_before = work_.result.rays;
  Farm<radiosity::Kernel>::Control control;
  if (solver_.phase() == Phase::gathering && !options_.outputs.empty())
    control.chore = [this] { return fan_finder().work_ahead(); };
  const Ending ending = work_.run(farm_, loop, std::move(control), plan());
  rays_ += work_.result.rays - rays_before;
  samples_ = 0;
  if (ending == Ending::complete) update();
  loop.restart_progress();
  return ending;
}

void Passes::update() {
  const mpi::Phase phase = job_.phase("update");
  const bool was_of_sensors = solver_.is_at_sensors();
  const auto rays = static_cast<double>(work_.result.rays);
  solver_.absorb(std::exchange(work_.result, {}));
  if (was_of_sensors || solver_.phase() == Phase::links || job_.options.quiet) return;
  const radiosity::SolutionStats& stats = solver_.stats();
  job_.log.info(fmt::format("pass {}: {} rays, {}, {:.1f}% noise in each",
                            solver_.state().round - 1, with_si_prefix(rays),
                            counted(stats.leaves().size(), "element"),
                            100 * stats.remaining_error()));
}

radiosity::FanFinder& Passes::fan_finder() {
  return fan_finder_ ? *fan_finder_
                     : fan_finder_.emplace(solver_.model(), farm_.kernel().traced(),
                                           solver_.state().solution);
}

scene::LitMesh Passes::lit_mesh() {
  const mpi::Phase phase = job_.phase("vertices");
  return lit_mesh_of(solver_.model(), farm_.kernel().traced(), solver_.state().solution,
                     solver_.stats(), fan_finder(), solver_.threads());
}

void Passes::write(std::streambuf& file) const {
  write_stored(file, farm_.kernel().traced().problem().isa, solver_.phase() == Phase::done,
               solver_.state(), work_.found(), work_.remaining(), solver_.model().lit_backs,
               cpu_makers(job_.machines));
}

}  // namespace tessarun::master
