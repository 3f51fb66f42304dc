#pragma once

#include <vector>

#include "common/puzzle/layouts.hpp"
#include "master/app/driver.hpp"

namespace tessarun::master {

inline constexpr SealedFormat solve_checkpoint_format{.magic = "TESSPUZL",
                                                      .noun = "puzzle checkpoint",
                                                      .version = 3,
                                                      .oldest = 2,
                                                      .last_without_fields = 2};

/// A search at any stage, and the payload of its checkpoint.
struct SavedSolve {
  puzzle::Problem problem;
  puzzle::Findings findings;
  std::vector<puzzle::Task> tasks;

  /// From the parts, since the listed solutions are too large to copy.
  static void write(std::streambuf& file, const puzzle::Problem& problem,
                    const puzzle::Findings& findings, const std::vector<puzzle::Task>& tasks) {
    write_stored(file, problem, findings, tasks);
  }

  /// Throws InputError.
  void read(Unsealed& file);
};

std::optional<double> describe_solve(Unsealed& file, Outcome& outcome);

}  // namespace tessarun::master
