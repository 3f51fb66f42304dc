#pragma once

// The command of a study: its placeholders, and whether it would run.

#include <set>

#include "master/app/driver.hpp"
#include "master/study/study.hpp"

namespace tessarun::master::study {

/// "cores", "ranks", "nodes" or "threads".
[[nodiscard]] bool is_layout_word(std::string_view word);

[[nodiscard]] bool has_placeholder(const Words& command, const std::string& name);

/// Gives each value to its {placeholder}, or else as a flag. Then applies the rules for weak
/// scaling, such as {4096*cores} or {2000*ranks^0.5}.
[[nodiscard]] Words fill(Words command, const Layout& layout, const Values& values);

/// The flag overrides any that is there.
[[nodiscard]] Words with_flag(Words command, const std::string& flag, const std::string& value);

struct CheckedCommand {
  int threads = 0;
  bool repeats_its_result = true;
  std::string problem;  ///< All that decides the result.
  std::string kernel;
  std::set<std::string> tuning_flags;
};

class CommandChecker {
 public:
  explicit CommandChecker(const std::vector<Workload>& workloads) : workloads_(workloads) {}

  /// Throws InputError for wrong flags and missing files, and for what cannot be timed repeatedly.
  [[nodiscard]] CheckedCommand check(const Words& command) const;

 private:
  const std::vector<Workload>& workloads_;
};

}  // namespace tessarun::master::study
