#pragma once

#include <vector>

#include "common/base/payload.hpp"
#include "common/puzzle/kernel.hpp"
#include "master/driver.hpp"

namespace tessarun::master {

/// A change to the serialize() of any type in a SavedSearch needs a new version and a migration.
inline constexpr SealedFormat puzzle_checkpoint_format{"TESSPUZL", "puzzle checkpoint", 2};

/// A search at any stage, and the payload of its checkpoint.
struct SavedSearch {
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

std::optional<double> describe_search(Unsealed& file, Outcome& outcome);

}  // namespace tessarun::master
