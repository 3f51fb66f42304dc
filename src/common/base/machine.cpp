#include "common/base/machine.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <fstream>
#include <map>

namespace tessarun {
namespace {

std::string cpu_model() {
  std::ifstream cpuinfo("/proc/cpuinfo");
  for (std::string line; std::getline(cpuinfo, line);) {
    const auto colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  return "unknown";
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

}  // namespace

Machine this_machine() {
  Machine machine{host_name(), cpu_model(), usable_cpus(), 0, supported_isas().back()};
  if (const auto allowance = environment_variable("SLURM_CPUS_PER_TASK")) {
    std::from_chars(allowance->data(), allowance->data() + allowance->size(),
                    machine.cpu_allowance);
  }
  return machine;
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

}  // namespace tessarun
