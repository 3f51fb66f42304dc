#include "master/radiosity/passes.hpp"

#include <fmt/core.h>

#include "common/text/text.hpp"
#include "master/report/progress.hpp"

namespace tessarun::master {
namespace {

using radiosity::Batch;
using radiosity::Findings;
using Phase = radiosity::Solver::Phase;
using RadiosityFarm = Farm<radiosity::Kernel>;

// In samples: from a fraction of a millisecond to some tens.
constexpr double smallest_batch = 2048;
constexpr double largest_batch = 131072;
constexpr double batches_per_worker = 12;

}  // namespace

Passes::Passes(const Job& job, const RadiosityOptions& options, const radiosity::Model& model,
               radiosity::Solver& solver, Checkpoint& checkpoint)
    : job_(job),
      options_(options),
      solver_(solver),
      checkpoint_(checkpoint),
      clocked_at_(job.now()),
      farm_(job.context, model.problem, {.tasks_in_flight = options.batches_in_flight}) {
  clock(times_.setup);
}

void Passes::clock(double& phase) {
  const double since = std::exchange(clocked_at_, job_.now());
  phase += clocked_at_ - since;
}

Ending Passes::run(Findings findings, std::vector<Batch> batches, double deadline) {
  findings_ = std::move(findings);
  batches_ = std::move(batches);
  while (solver_.phase() != Phase::done) {
    if (batches_.empty()) batches_ = plan();
    if (const Ending ending = run_round(deadline); ending != Ending::complete) return ending;
    const Phase phase = solver_.phase();
    const std::uint64_t rays = findings_.rays;
    solver_.absorb(std::exchange(findings_, {}));
    if (solver_.phase() != Phase::links) log_round(phase, rays);
    clock(times_.updating);
    checkpoint_.save_if_due(payload(findings_, [this] { return batches_; }));
  }
  return Ending::complete;
}

std::vector<Batch> Passes::plan() const {
  const Batch work = solver_.work();
  const double share =
      radiosity::Kernel::weight(work) / (batches_per_worker * job_.context.crew.workers());
  const auto size = static_cast<std::uint64_t>(std::clamp(share, smallest_batch, largest_batch));
  return in_batches(work, options_.batch_size > 0 ? options_.batch_size : size);
}

Ending Passes::run_round(double deadline) {
  double samples = 0;
  for (const Batch& batch : batches_) samples += radiosity::Kernel::weight(batch);
  Progress progress(job_, "samples", 0);
  const auto watch = [&](const RadiosityFarm::Snapshot& now) {
    if (progress.is_due()) {
      const double left = now.remaining_weight();
      progress.show(samples - left, left, fmt::format("in pass {}", solver_.state().round));
    }
    checkpoint_.save_if_due(payload(now.result(), [&] { return now.remaining(); }));
    return true;
  };
  const radiosity::Sources sources = solver_.sources();
  const std::uint64_t rays_before = findings_.rays;
  clock(times_.planning);
  auto [ending, findings, remaining] =
      farm_.run(sources, std::move(batches_),
                {.start = std::move(findings_), .deadline = deadline, .watch = watch});
  clock(times_.visibility);
  rays_ += findings.rays - rays_before;
  findings_ = std::move(findings);
  batches_ = std::move(remaining);
  return ending;
}

void Passes::log_round(Phase phase, std::uint64_t rays) const {
  if (phase == Phase::sensors || job_.options.quiet) return;
  const radiosity::SolutionStats stats = solver_.stats();
  job_.log.info(fmt::format("pass {}: {} rays, {}, {:.1f}% noise in each",
                            solver_.state().round - 1, with_si_prefix(static_cast<double>(rays)),
                            counted(stats.leaves().size(), "element"),
                            100 * stats.remaining_error()));
}

WritePayload Passes::payload(const Findings& findings,
                             std::function<std::vector<Batch>()> batches) const {
  return [this, &findings, batches = std::move(batches)](std::streambuf& file) {
    const std::vector<Batch> remaining = batches();
    // With nothing left, a later run would take the round for one that has not begun.
    const Findings none;
    write_archive(file, farm_.kernel().traced().problem().isa, solver_.phase() == Phase::done,
                  solver_.state(), remaining.empty() ? none : findings, remaining);
  };
}

void Passes::save() {
  checkpoint_.save(payload(findings_, [this] { return batches_; }));
}

}  // namespace tessarun::master
