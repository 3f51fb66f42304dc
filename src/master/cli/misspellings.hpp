#pragma once

// These throw InputError, with the nearest name if there is one.

#include "master/cli/command_line.hpp"

namespace tessarun::master {

/// `workload` is the first word of a command, if that much was understood.
[[noreturn]] void refuse_command(const std::string& workload,
                                 const std::vector<std::string>& stray_words,
                                 const std::vector<Command>& commands);

[[noreturn]] void refuse_word(const std::string& word, const Command& command,
                              const Options& common);

}  // namespace tessarun::master
