#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace tessarun {

/// Another program to run. No shell sees its words.
struct Process {
  std::vector<std::string> words;
  std::filesystem::path folder = ".";
  std::filesystem::path input = "/dev/null";
  /// Changes to this process's own. A variable without a value is removed.
  std::map<std::string, std::optional<std::string>> environment{};

  struct End {
    int exit_code = 0;  ///< As a shell gives it: 128 plus the signal, or 127 if it did not start.
    bool was_stopped = false;
  };

  /// Waits for it, and ends it once `should_stop` holds. Both files are overwritten. For a caller
  /// without other threads. Throws std::system_error.
  [[nodiscard]] End run(const std::filesystem::path& output, const std::filesystem::path& errors,
                        const std::function<bool()>& should_stop) const;

  struct Answer {
    int exit_code = 0;
    std::string output;
    std::string errors;
  };

  /// Likewise, for one that has little to say.
  [[nodiscard]] Answer ask(const std::function<bool()>& should_stop) const;
};

/// Whether `program` is a path that can be run, or the name of one on PATH.
[[nodiscard]] bool is_installed(const std::string& program);

}  // namespace tessarun
