#pragma once

#include <string>
#include <variant>
#include <vector>

#include "master/cli/settings.hpp"

namespace tessarun::master {

struct Command {
  std::string name;  ///< Two words: "puzzle solve".
  std::string summary;
  std::string examples;
  Options options;
  bool can_resume = false;  ///< If not, the checkpoint flags are accepted but not listed.
};

struct Choice {
  std::size_t command = 0;
  Settings settings;
};

/// Whether the arguments ask for help or the version, which need no MPI.
[[nodiscard]] bool only_asks_for_text(const std::vector<std::string>& arguments);

/// Returns what to run, or the text that --help or --version asked for. Throws InputError.
[[nodiscard]] std::variant<Choice, std::string> parse_command_line(
    std::vector<std::string> arguments, const std::vector<Command>& commands,
    const Options& common);

}  // namespace tessarun::master
