#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/base/isa.hpp"

namespace tessarun {

/// Where one rank runs.
struct Machine {
  std::string host;
  std::string cpu_model;
  std::vector<int> cpus;  ///< Those that the rank may use.
  int cpu_allowance = 0;  ///< Slurm's CPUs per task, or 0 outside Slurm.
  Isa best_isa = Isa::portable;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& host& cpu_model& cpus& cpu_allowance& best_isa;
  }
};

[[nodiscard]] Machine this_machine();

[[nodiscard]] std::string host_name();

[[nodiscard]] std::optional<std::string> environment_variable(const char* name);

/// For each rank, the threads that fill its CPUs: one that several ranks of a host may use is
/// shared out between them. At least one each.
[[nodiscard]] std::vector<int> default_thread_counts(const std::vector<Machine>& ranks);

}  // namespace tessarun
