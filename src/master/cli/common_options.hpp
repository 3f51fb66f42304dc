#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "common/system/isa.hpp"
#include "master/cli/option.hpp"
#include "master/farm/policy.hpp"

namespace tessarun::master {

enum class ProgressStyle : std::uint8_t { automatic, live, plain, off };

/// The flags of every command.
struct CommonOptions {
  bool json = false;
  bool quiet = false;
  std::filesystem::path config;
  std::filesystem::path trace;
  std::filesystem::path output_folder;
  int threads = 0;  ///< 0 fills the cores.
  std::optional<Isa> isa;
  std::uint64_t seed = 1;
  std::filesystem::path checkpoint;
  std::optional<double> checkpoint_every_seconds;
  std::optional<double> time_limit_seconds;
  std::optional<double> worker_timeout_seconds = 120;
  ProgressStyle progress = ProgressStyle::automatic;

  [[nodiscard]] Options declare();
};

/// The flags of commands that let the user choose how the farm schedules.
struct FarmOptions {
  Policy policy;
  bool dedicated_master = false;

  [[nodiscard]] Options declare();
};

}  // namespace tessarun::master
