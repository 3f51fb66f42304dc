#pragma once

#include <memory>
#include <string>
#include <vector>

#include "common/text/errors.hpp"
#include "master/app/driver.hpp"
#include "master/cli/command_line.hpp"
#include "worker/launch.hpp"

namespace tessarun::master {

/// Rank 0's whole life: the command line, the verdict on the input, the run and its record.
class Master {
 public:
  Master(const std::vector<Workload>& workloads, std::vector<std::string> arguments, Log& log);

  /// For arguments that satisfy only_asks_for_text(). Needs no MPI.
  [[nodiscard]] ExitCode print_requested_text();

  /// Collective. Bad input is reported here, and all ranks leave cleanly. Other errors are thrown.
  [[nodiscard]] ExitCode run(const mpi::World& world);

 private:
  [[nodiscard]] worker::Launch decide_launch(const mpi::World& world);
  [[nodiscard]] bool can_resume() const { return drivers_[choice_.command]->can_resume(); }
  [[nodiscard]] std::string how_to_continue() const;
  void choose_checkpoint();
  void remove_drafts_of_killed_runs() const;
  [[nodiscard]] ExitCode compute(const Job& job, double start);
  [[nodiscard]] ExitCode conclude(const Job& job, const Outcome& outcome, double total_seconds);
  [[nodiscard]] ExitCode log_ending(const Outcome& outcome);
  [[nodiscard]] bool print(const std::string& text);

  std::vector<std::string> arguments_;
  std::string build_;
  Log& log_;
  std::vector<std::unique_ptr<Driver>> drivers_;
  std::vector<Command> commands_;
  CommonOptions options_;
  Choice choice_;
  std::vector<std::filesystem::path> outputs_;
  std::vector<Machine> machines_;
};

}  // namespace tessarun::master
