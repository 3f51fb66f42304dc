#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>

namespace tessarun {

/// The exit codes that scripts rely on.
enum class ExitCode : int { complete = 0, failure = 1, bad_input = 2, stopped = 75 };

/// A mistake of the user's. The message says where it is, what is wrong and how to put it right.
class InputError : public std::runtime_error {
 public:
  explicit InputError(const std::string& message) : std::runtime_error(message) {}
  InputError(const std::filesystem::path& file, const std::string& message)
      : std::runtime_error(file.string() + ": " + message) {}
  InputError(const std::filesystem::path& file, std::size_t line, const std::string& message)
      : std::runtime_error(file.string() + ":" + std::to_string(line) + ": " + message) {}
};

}  // namespace tessarun
