#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/system/isa.hpp"

namespace tessarun {

/// Where one rank runs.
struct Machine {
  std::string host;
  std::string build;  ///< The release and the commands of its program.
  std::uint64_t program_bytes = 0;
  std::string cpu_model;
  std::string cpu_maker;
  std::string boot_id;    ///< Equal for hosts that are containers on one computer.
  std::vector<int> cpus;  ///< Those that the rank may use.
  int host_cpus = 0;
  int cpu_allowance = 0;  ///< Slurm's CPUs per task, or 0 outside Slurm.
  Isa best_isa = Isa::portable;
  std::uint64_t memory_bytes = 0;  ///< The host's, or Slurm's grant on it.

  /// Without `host` and `build`, which must reach rank 0 from a program of any release.
  void serialize(auto& archive, unsigned /*version*/) {
    archive& program_bytes& cpu_model& cpu_maker& boot_id& cpus& host_cpus& cpu_allowance& best_isa&
        memory_bytes;
  }
};

[[nodiscard]] Machine this_machine(std::string host, std::string build);

[[nodiscard]] std::string host_name();

[[nodiscard]] std::optional<std::string> environment_variable(const char* name);

/// Each once, in order, and joined by "and".
[[nodiscard]] std::string cpu_makers(const std::vector<Machine>& ranks);

/// What every rank can have if each host's memory is shared equally between its ranks.
[[nodiscard]] std::uint64_t memory_per_rank(const std::vector<Machine>& ranks);

/// What a process that holds all of a job's ranks may use: most of the machine's, or `ulimit -m`.
[[nodiscard]] std::uint64_t simulation_memory_bytes();

/// This process's resident size at its largest so far.
[[nodiscard]] std::uint64_t peak_memory_bytes();

/// For each rank, the threads that fill its CPUs: one that several ranks of a host may use is
/// shared out between them. At least one each.
[[nodiscard]] std::vector<int> default_thread_counts(const std::vector<Machine>& ranks);

/// Whether, with these threads on each rank, some of them must share a CPU.
[[nodiscard]] bool is_oversubscribed(const std::vector<Machine>& ranks,
                                     const std::vector<int>& threads);

}  // namespace tessarun
