#include "common/system/machine.hpp"

#include <fmt/ranges.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>

#include "common/text/text.hpp"

namespace tessarun {
namespace {

std::string cpu_fact(std::string_view name) {
  std::ifstream cpuinfo("/proc/cpuinfo");
  for (std::string line; std::getline(cpuinfo, line);) {
    const auto colon = line.find(": ");
    if (line.starts_with(name) && colon != std::string::npos) return line.substr(colon + 2);
  }
  return "unknown";
}

std::string boot_id() {
  std::string id;
  std::ifstream("/proc/sys/kernel/random/boot_id") >> id;
  return id;
}

std::vector<int> usable_cpus() {
  std::array<cpu_set_t, 8> mask{};  // One set holds only 1,024 CPUs.
  std::vector<int> cpus;
  if (sched_getaffinity(0, sizeof mask, mask.data()) != 0) return cpus;
  for (int cpu = 0; cpu < CPU_SETSIZE * std::ssize(mask); ++cpu) {
    if (CPU_ISSET_S(cpu, sizeof mask, mask.data())) cpus.push_back(cpu);
  }
  return cpus;
}

/// 0 if it is not set.
int slurm_number(const char* name) {
  return integer_within(environment_variable(name).value_or(""), 0, INT32_MAX).value_or(0);
}

std::uint64_t memory_bytes() {
  const std::uint64_t physical = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  const std::uint64_t granted_mib = std::max<std::int64_t>(
      slurm_number("SLURM_MEM_PER_NODE"),
      std::int64_t{slurm_number("SLURM_MEM_PER_CPU")} * slurm_number("SLURM_CPUS_ON_NODE"));
  return granted_mib > 0 && granted_mib < physical >> 20 ? granted_mib << 20 : physical;
}

}  // namespace

Machine this_machine(std::string host, std::string build) {
  std::error_code ignored;
  return {std::move(host),
          std::move(build),
          std::filesystem::file_size("/proc/self/exe", ignored),
          cpu_fact("model name"),
          cpu_fact("vendor_id"),
          boot_id(),
          usable_cpus(),
          static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN)),
          slurm_number("SLURM_CPUS_PER_TASK"),
          supported_isas().back(),
          memory_bytes()};
}

std::string cpu_makers(const std::vector<Machine>& ranks) {
  std::set<std::string> makers;
  for (const Machine& rank : ranks) makers.insert(rank.cpu_maker);
  return fmt::format("{}", fmt::join(makers, " and "));
}

std::uint64_t memory_per_rank(const std::vector<Machine>& ranks) {
  std::map<std::string, int> ranks_on;
  for (const Machine& rank : ranks) ++ranks_on[rank.host];
  rlimit address_space{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &address_space);
  std::uint64_t least = address_space.rlim_cur;
  for (const Machine& rank : ranks)
    least = std::min(least, rank.memory_bytes / ranks_on[rank.host]);
  return least;
}

std::uint64_t simulation_memory_bytes() {
  rlimit resident{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_RSS, &resident);
  return std::min<std::uint64_t>(resident.rlim_cur, memory_bytes() / 4 * 3);
}

std::uint64_t peak_memory_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return 1024UL * usage.ru_maxrss;
}

std::string host_name() {
  std::array<char, 256> name{};
  return gethostname(name.data(), name.size() - 1) == 0 ? name.data() : "unknown";
}

std::optional<std::string> environment_variable(const char* name) {
  const char* const value = std::getenv(name);
  if (value == nullptr) return std::nullopt;
  return value;
}

std::vector<int> default_thread_counts(const std::vector<Machine>& ranks) {
  std::map<std::string, std::map<int, int>> users_of_cpu;
  for (const Machine& rank : ranks) {
    auto& users = users_of_cpu[rank.host];
    for (const int cpu : rank.cpus) ++users[cpu];
  }
  std::vector<int> counts;
  for (const Machine& rank : ranks) {
    auto& users = users_of_cpu[rank.host];
    double share = 1e-6;  // So that three thirds make one.
    for (const int cpu : rank.cpus) share += 1.0 / users[cpu];
    const int threads = std::max(1, static_cast<int>(share));
    counts.push_back(rank.cpu_allowance > 0 ? std::min(threads, rank.cpu_allowance) : threads);
  }
  return counts;
}

bool is_oversubscribed(const std::vector<Machine>& ranks, const std::vector<int>& threads) {
  std::map<std::string, std::map<int, double>> load_of_cpu;
  for (std::size_t rank = 0; rank < ranks.size(); ++rank) {
    const Machine& machine = ranks[rank];
    if (machine.cpu_allowance > 0 && threads[rank] > machine.cpu_allowance) return true;
    auto& loads = load_of_cpu[machine.boot_id.empty() ? machine.host : machine.boot_id];
    for (const int cpu : machine.cpus) {
      loads[cpu] += threads[rank] / static_cast<double>(machine.cpus.size());
      if (loads[cpu] > 1 + 1e-6) return true;
    }
  }
  return false;
}

}  // namespace tessarun
