#pragma once

#include "master/app/driver.hpp"
#include "master/study/study.hpp"

namespace tessarun::master::study {

/// What the user asks a study to cover. Any list may be empty.
struct Sweep {
  struct Variation {
    std::string flag;
    Words values;
  };

  std::vector<int> ranks;
  std::vector<int> nodes;
  std::vector<int> ranks_per_node;
  std::vector<int> threads;
  std::vector<Variation> variations;
  std::vector<double> latencies;
  std::vector<double> bandwidths;
  bool skips_baseline = false;

  [[nodiscard]] Options declare();

  /// Fills in the points of `study`, and what follows from its command. Checks each as the program
  /// itself would, from the current folder. Throws InputError.
  void spread(Study& study, const std::vector<Workload>& workloads) const;
};

}  // namespace tessarun::master::study
