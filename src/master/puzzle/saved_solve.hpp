#pragma once

#include <vector>

#include "common/puzzle/kernel.hpp"
#include "common/store/payload.hpp"
#include "master/app/driver.hpp"

namespace tessarun::master {

/// A change to the serialize() of any type in a SavedSolve needs a new version and a migration.
inline constexpr SealedFormat solve_checkpoint_format{"TESSPUZL", "puzzle checkpoint", 2};

/// A search at any stage, and the payload of its checkpoint.
struct SavedSolve {
  puzzle::Problem problem;
  puzzle::Findings findings;
  std::vector<puzzle::Task> tasks;

  /// From the parts, since the listed solutions are too large to copy.
  static void write(std::streambuf& file, const puzzle::Problem& problem,
                    const puzzle::Findings& findings, const std::vector<puzzle::Task>& tasks) {
    write_archive(file, problem, findings, tasks);
  }

  /// Throws InputError.
  void read(Unsealed& file);
};

std::optional<double> describe_solve(Unsealed& file, Outcome& outcome);

}  // namespace tessarun::master
