#pragma once

#include <map>
#include <string>

#include "master/cli/option.hpp"

namespace tessarun::master {

/// The user's text for one option.
struct Setting {
  std::vector<std::string> texts;  ///< Exactly one, unless the option repeats.
  bool repeats = false;
  bool is_from_config = false;
};

/// For each option that was given, by Option::key().
using Settings = std::map<std::string, Setting>;

/// Stores `typed`, and whatever its config file adds, into the options' targets, and checks the
/// output files. Returns all that was given. Throws InputError.
Settings apply_settings(const Options& options, Settings typed);

[[nodiscard]] std::vector<std::filesystem::path> output_files(const Options& options,
                                                              const Settings& settings);

}  // namespace tessarun::master
