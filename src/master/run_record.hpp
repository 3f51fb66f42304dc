#pragma once

#include <string>

#include "master/cli/settings.hpp"
#include "master/driver.hpp"

namespace tessarun::master {

/// Everything known about a finished run.
struct RunRecord {
  const std::string& command;
  const Settings& settings;
  const Job& job;
  const Outcome& outcome;
  double total_seconds;

  /// One line: the object that docs/usage.md describes.
  [[nodiscard]] std::string json() const;

  /// A few aligned lines for people.
  [[nodiscard]] std::string summary() const;
};

}  // namespace tessarun::master
