#pragma once

#include <map>
#include <string>

#include "master/cli/option.hpp"

namespace tessarun::master {

/// The user's text for one option.
struct Setting {
  std::vector<std::string> texts;  ///< Exactly one, unless the option repeats.
  bool repeats = false;
  std::string config_line{};  ///< "FILE:LINE", or empty if it was typed.
};

/// For each option that was given, by Option::key().
using Settings = std::map<std::string, Setting>;

/// Stores `typed`, and whatever its config file adds, into the options' targets.
/// Returns all that was given. Throws InputError.
Settings apply_settings(const Options& options, Settings typed);

struct NamedFile {
  std::string option;  ///< For messages. Empty if another file names it.
  std::filesystem::path path;
  Option::Role role = Option::Role::input_file;
  std::string_view magic{};
};

[[nodiscard]] std::vector<NamedFile> named_files(const Options& options, const Settings& settings);

}  // namespace tessarun::master
