#include "master/app/driver.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <system_error>

#include "common/text/text.hpp"
#include "master/app/version.hpp"

namespace tessarun::master {

double Job::compute_seconds() const {
  Phases& phases = context.world.profile().phases;
  const double time = now();
  phases.enter(phases.enter("", time), time);  // Books the phase in hand.
  return phases.compute_seconds();
}

void warn_of_other_cpu_makers(const Job& job, const std::string& earlier) {
  const std::string makers = cpu_makers(job.machines);
  if (makers != job.machines.front().cpu_maker) {
    job.log.warn(fmt::format(
        "the ranks have CPUs from {}, which round rays differently; the result is as accurate, but "
        "may differ from run to run",
        printable(makers)));
  } else if (!earlier.empty() && earlier != makers) {
    job.log.warn(
        fmt::format("the earlier run had CPUs from {}, and this one from {}; the result is as "
                    "accurate, but may "
                    "differ from that of an uninterrupted run",
                    printable(earlier), printable(makers)));
  }
}

int threads_between_rounds(const Job& job) {
  if (!job.context.world.allows_threads()) return 1;
  const Machine& own = job.machines.front();
  int workers = 0;
  for (int rank = 0; rank < std::ssize(job.machines); ++rank) {
    if (job.machines[rank].host == own.host) workers += job.context.crew.workers_on(rank);
  }
  return std::max(std::min(workers, static_cast<int>(own.cpus.size())), 1);
}

Isa isa_for_rays(const Job& job, std::optional<Isa> earlier) {
  const Isa best = std::ranges::min(job.machines, {}, &Machine::best_isa).best_isa;
  if (earlier && *earlier > best) {
    job.log.warn(
        fmt::format("the earlier run cast its rays with {}, which a CPU here lacks; the result "
                    "is as accurate, but may differ from that of an uninterrupted run",
                    name_of(*earlier)));
  }
  return std::min(earlier.value_or(job.options.isa.value_or(best)), best);
}

std::string build_of(const std::vector<Workload>& workloads) {
  return fmt::format("{} ({}) with {}", version(), commit(), counted(workloads.size(), "command"));
}

void Outcome::try_to_write(const std::function<void()>& write) {
  try {
    write();
  } catch (const std::system_error& error) {
    failures.emplace_back(error.what());
  }
}

void Outcome::write_output(std::string label, const std::filesystem::path& path,
                           const std::function<void()>& write) {
  if (path.empty()) return;
  try_to_write([&] {
    write();
    summary.emplace_back(std::move(label), path.string());
  });
}

}  // namespace tessarun::master
