#include "master/radiosity/passes.hpp"

#include <fmt/core.h>

#include "common/mpi/heartbeat.hpp"
#include "common/text/text.hpp"

namespace tessarun::master {
namespace {

using radiosity::Batch;
using Phase = radiosity::Solver::Phase;

// In samples: from a millisecond to some tens.
constexpr std::uint64_t smallest_batch = 4096;
constexpr std::uint64_t largest_batch = 131072;
// Rank 0 takes about as long as this many samples to serve one batch, with time to spare.
constexpr std::uint64_t samples_to_serve = 160;
constexpr double batches_left_per_worker = 4;
// With this many, rank 0's own time counts for little against the time for which they wait on it.
constexpr int many_workers = 8;

}  // namespace

Passes::Passes(const Job& job, const RadiosityOptions& options, const radiosity::Model& model,
               radiosity::Solver& solver, radiosity::Findings findings, std::vector<Batch> batches)
    : job_(job),
      options_(options),
      solver_(solver),
      team_(job.context.world, solver.threads().count(),
            [this](Bytes order) { farm_.call_interlude(std::move(order)); }),
      farm_(job.context, model.problem, {.tasks_in_flight = options.batches_in_flight},
            [&solver] { solver.work_ahead(); }) {
  work_.result = std::move(findings);
  work_.tasks = std::move(batches);
  if (!work_.tasks.empty()) backlog_.emplace();
  for (const Batch& batch : work_.tasks) resumed_samples_ += radiosity::Kernel::weight(batch);
}

Resumable Passes::resumable() {
  const auto progress = [this]() -> Progress::Reading {
    const double unsent = backlog_ ? backlog_->samples() : 0;
    const double sent = resumed_samples_ + (backlog_ ? backlog_->samples_taken() : 0);
    const double out = work_.remaining_weight();
    return {.unit = "samples",
            .done = sent - out,
            .remaining = out + unsent,
            .note = fmt::format("in pass {}", solver_.state().round)};
  };
  return {.is_finished = [this] { return solver_.phase() == Phase::done; },
          .take_round = [this](RoundLoop& loop) { return take_round(loop); },
          .write = [this](std::streambuf& file) { write(file); },
          .progress = progress};
}

radiosity::SourceChanges Passes::source_changes() {
  const mpi::Phase phase = job_.phase("plan");
  return solver_.source_changes();
}

void Passes::plan() {
  const mpi::Phase phase = job_.phase("plan");
  backlog_ = solver_.work();
}

/// Guided self-scheduling: batches shrink with what is left.
Batch Passes::take_batch(radiosity::Backlog& backlog) const {
  if (options_.batch_size > 0) return backlog.take(options_.batch_size);
  const int workers = job_.context.crew.workers();
  const auto share =
      static_cast<std::uint64_t>(backlog.samples() / batches_left_per_worker / workers);
  return backlog.take(
      std::min(std::max({share, smallest_batch, samples_to_serve * workers}), largest_batch));
}

// The round is planned while the other ranks take in its sources.
std::optional<Batch> Passes::next_batch() {
  if (!backlog_) plan();
  if (backlog_.value().is_empty()) return std::nullopt;
  return take_batch(backlog_.value());
}

bool Passes::work_ahead(const radiosity::Findings& so_far, const Dispatcher::Poll& poll) {
  const Threads::Interleaved interleaved(solver_.threads(), poll);
  while (backlog_ && backlog_->plan_more()) poll();
  const int workers = job_.context.crew.workers();
  if (workers >= many_workers * solver_.threads().count()) solver_.absorb_ahead(so_far);
  solver_.work_ahead();
  log_last_pass();
  if (solver_.phase() != Phase::gathering || options_.outputs.empty()) return false;
  return vertices().work_ahead() || (workers >= many_workers && vertices().speculate());
}

Ending Passes::take_round(RoundLoop& loop) {
  const std::uint64_t rays_before = work_.result.rays;
  solver_.make_room_in(work_.result);
  const Ending ending = work_.run(farm_, loop,
                                  {.next_task = [this] { return next_batch(); },
                                   .chore = std::bind_front(&Passes::work_ahead, this)},
                                  source_changes());
  rays_ += work_.result.rays - rays_before;
  // A round can be cut short just as its last batch comes in.
  if (work_.tasks.empty() && backlog_ && backlog_->is_empty()) update();
  loop.restart_progress();
  if (mpi::lost_rank()) {
    loop.poll();
    throw mpi::RankLost();
  }
  return solver_.phase() == Phase::done ? Ending::complete : ending;
}

void Passes::update() {
  const mpi::Phase phase = job_.phase("update");
  log_last_pass();
  const bool was_of_sensors = solver_.is_at_sensors();
  const std::uint64_t rays = work_.result.rays;
  backlog_.reset();
  resumed_samples_ = 0;
  solver_.absorb(std::exchange(work_.result, {}), &team_);
  if (!was_of_sensors && solver_.phase() != Phase::links && !job_.options.quiet)
    rays_of_last_pass_ = rays;
  if (solver_.phase() == Phase::done) log_last_pass();
}

/// Its figures take a look over the mesh, which the workers need not wait for.
void Passes::log_last_pass() {
  const std::optional<std::uint64_t> rays = std::exchange(rays_of_last_pass_, {});
  if (!rays) return;
  const radiosity::SolutionStats& stats = solver_.stats();
  job_.log.info(fmt::format("pass {}: {} rays, {}, {:.1f}% noise in each",
                            solver_.state().round - 1, with_si_prefix(static_cast<double>(*rays)),
                            counted(stats.leaves().size(), "element"),
                            100 * stats.remaining_error()));
}

radiosity::Vertices& Passes::vertices() {
  if (vertices_) return *vertices_;
  const radiosity::Kernel* const kernel = farm_.kernel();
  return vertices_.emplace(
      solver_.model(),
      kernel != nullptr ? kernel->traced() : traced_.emplace(solver_.model().problem),
      solver_.state().solution, solver_.threads());
}

scene::LitMesh Passes::lit_mesh() {
  const mpi::Phase phase = job_.phase("vertices");
  return std::move(vertices()).lit_mesh(solver_.stats());
}

void Passes::write(std::streambuf& file) const {
  std::vector<Batch> batches = work_.remaining();
  for (radiosity::Backlog rest = backlog_.value_or(radiosity::Backlog{}); !rest.is_empty();)
    batches.push_back(take_batch(rest));
  write_stored(file, solver_.model().problem.isa, solver_.phase() == Phase::done, solver_.state(),
               work_.found(), batches, solver_.model().lit_backs, cpu_makers(job_.machines));
}

}  // namespace tessarun::master
