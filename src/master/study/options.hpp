#pragma once

#include "master/study/sweep.hpp"

namespace tessarun::master::study {

/// The flags of `study run`.
struct StudyOptions {
  Study study;
  Sweep sweep;
  std::filesystem::path output;
  std::optional<double> run_limit_seconds;
  bool is_full = false;
  bool is_dry_run = false;
  bool retries_failed = false;
  bool waits = false;

  [[nodiscard]] Options declare();

  /// The whole study, checked. Throws InputError.
  [[nodiscard]] Study plan(const Job& job, const std::vector<Workload>& workloads) const;
};

}  // namespace tessarun::master::study
