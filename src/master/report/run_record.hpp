#pragma once

#include <string>

#include "master/app/driver.hpp"
#include "worker/rank_profile.hpp"

namespace tessarun::master {

/// Everything known about a finished run.
struct RunRecord {
  const Job& job;
  const Outcome& outcome;
  const std::vector<worker::RankProfile>& profiles;
  const Json::Members& input_hashes;  ///< By path.
  double total_seconds;

  /// One line: the object that docs/usage.md describes.
  [[nodiscard]] std::string json() const;

  /// A few aligned lines for people.
  [[nodiscard]] std::string summary() const;
};

/// Divides what each rank's compute time leaves over from its busy time.
void add_time_shares(Outcome& outcome, const std::vector<worker::RankProfile>& profiles);

}  // namespace tessarun::master
