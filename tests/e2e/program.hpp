#pragma once

#include <sys/types.h>

#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "support/scratch.hpp"

namespace tessarun::test {

using Words = std::vector<std::string>;

[[nodiscard]] Words operator+(Words words, const Words& more);

/// For `ranks`: started without mpirun.
inline constexpr int alone = 0;

struct Finished {
  int exit_code = 0;  ///< Negative if a signal ended it.
  std::string out;
  std::string errors;

  [[nodiscard]] nlohmann::json record() const { return nlohmann::json::parse(out); }
};

inline const std::string small_puzzle = source_path("tests/data/pieces-6x5.txt");

/// The content of each file in a folder and below, by name; or that of one file.
[[nodiscard]] std::map<std::string, std::string> files_in(const std::string& path);

/// For each workload, a quick one with an output, which is named without a folder.
[[nodiscard]] std::vector<Words> small_jobs();

/// Gives up after a minute.
void await_file(const std::string& file);

/// A program started as a user would start it.
class Running {
 public:
  Running(const Words& arguments, int ranks, const std::string& program = TESSARUN_PROGRAM);

  /// Sends the signal once `file` exists.
  void signal_after(const std::string& file, int signal) const;
  /// Likewise, to one rank under mpirun.
  void signal_rank_after(const std::string& file, int rank, int signal) const;
  [[nodiscard]] Finished wait() const;
  [[nodiscard]] pid_t process() const { return process_; }

 private:
  Scratch streams_;
  pid_t process_ = 0;
};

[[nodiscard]] inline Finished run(const Words& arguments, int ranks = alone) {
  return Running(arguments, ranks).wait();
}

/// Runs with --json, and throws unless it ends with `exit_code`.
nlohmann::json record_of(const Words& arguments, int ranks = alone, int exit_code = 0);

/// Expects exit code 2, nothing on standard output, and `cause` exactly once on standard error.
void expect_refusal(const Words& arguments, const std::string& cause, int ranks = alone);

/// Installs this build there. Returns whether that succeeded.
[[nodiscard]] bool install_to(const std::string& prefix);

/// In `folder`, with the build's own launcher as mpirun.
Finished run_in_shell(const std::string& line, const std::string& folder);

}  // namespace tessarun::test
