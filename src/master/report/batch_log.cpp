#include "master/report/batch_log.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include "common/text/text.hpp"
#include "master/app/version.hpp"

namespace tessarun::master {
namespace {

constexpr std::size_t most_hosts_listed = 16;
constexpr std::size_t most_ranks_listed = 8;

/// Such as "0-3,8".
std::string ranges_of(const std::vector<int>& numbers) {
  std::string text;
  for (std::size_t index = 0; index < numbers.size(); ++index) {
    const bool follows = index > 0 && numbers[index - 1] + 1 == numbers[index];
    const bool leads = index + 1 < numbers.size() && numbers[index] + 1 == numbers[index + 1];
    if (follows && leads) continue;
    if (index > 0) text += follows ? '-' : ',';
    text += std::to_string(numbers[index]);
  }
  return text;
}

std::string binding_of(const std::vector<Machine>& ranks, const std::vector<int>& on_host) {
  std::vector<std::string> sets;
  for (const int rank : on_host) sets.push_back(ranges_of(ranks[rank].cpus));
  if (std::ranges::count(sets, sets.front()) == std::ssize(sets)) return "on CPUs " + sets.front();
  if (sets.size() > most_ranks_listed) {
    sets.erase(sets.begin() + most_ranks_listed - 1, sets.end() - 1);
    sets.emplace(sets.end() - 1, "...");
  }
  return fmt::format("bound in turn to CPUs {}", fmt::join(sets, " | "));
}

}  // namespace

bool is_batch_log() { return environment_variable("SLURM_JOB_ID") && isatty(STDERR_FILENO) == 0; }

void log_start(Log& log, const std::vector<std::string>& arguments,
               const std::vector<Machine>& ranks) {
  std::map<std::string, std::vector<int>> hosts;
  for (int rank = 0; rank < std::ssize(ranks); ++rank) hosts[ranks[rank].host].push_back(rank);
  log.info(fmt::format("tessarun {} ({})", version(), commit()));
  log.info("command: tessarun " + as_typed(arguments));
  log.info(fmt::format("Slurm job {}: {} on {}", environment_variable("SLURM_JOB_ID").value_or(""),
                       counted(ranks.size(), "rank"), counted(hosts.size(), "host")));
  for (std::size_t listed = 0; const auto& [host, on_host] : hosts) {
    if (listed++ == most_hosts_listed)
      return log.info(fmt::format("and {} more hosts; --json lists them all",
                                  hosts.size() - most_hosts_listed));
    log.info(fmt::format("{}: {} {}, {} of {}", host, on_host.size() == 1 ? "rank" : "ranks",
                         ranges_of(on_host), binding_of(ranks, on_host),
                         ranks[on_host.front()].host_cpus));
  }
}

void log_end(const RunRecord& record) {
  std::vector<std::string> phases;
  for (const auto& [name, spans] : record.job.context.world.profile().phases.logs())
    phases.push_back(fmt::format("{} {}", name, duration_text(spans.seconds())));
  record.job.log.info(
      fmt::format("{} in all: {}", duration_text(record.total_seconds), fmt::join(phases, ", ")));
  const auto largest =
      std::ranges::max_element(record.profiles, {}, &worker::RankProfile::peak_memory_bytes);
  double total = 0;
  for (const worker::RankProfile& profile : record.profiles)
    total += static_cast<double>(profile.peak_memory_bytes);
  record.job.log.info(fmt::format("peak memory: {} on rank {}, and {} summed over the ranks",
                                  bytes_text(static_cast<double>(largest->peak_memory_bytes)),
                                  largest - record.profiles.begin(), bytes_text(total)));
}

}  // namespace tessarun::master
