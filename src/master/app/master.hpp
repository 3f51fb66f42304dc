#pragma once

#include <memory>
#include <string>
#include <vector>

#include "common/text/errors.hpp"
#include "master/app/driver.hpp"
#include "master/cli/command_line.hpp"
#include "master/report/run_record.hpp"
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
  void claim_outputs(const Options& options);
  [[nodiscard]] std::string_view status_of(const Outcome& outcome, ExitCode code) const;
  ExitCode refuse(const InputError& error);
  [[nodiscard]] bool prepare(const Job& job);
  [[nodiscard]] ExitCode compute(const Job& job, double start);
  [[nodiscard]] ExitCode conclude(const RunRecord& record);
  [[nodiscard]] ExitCode log_ending(const Outcome& outcome);
  [[nodiscard]] bool print(const std::string& text);

  std::vector<std::string> arguments_;
  std::string build_;
  Log& log_;
  Outputs outputs_;  ///< It outlives the drivers, which hold its claims.
  std::vector<std::unique_ptr<Driver>> drivers_;
  std::vector<Command> commands_;
  CommonOptions options_;
  Choice choice_;
  bool is_checkpoint_implied_ = false;  ///< By the environment.
  Json::Members input_hashes_;
  std::vector<Machine> machines_;
};

}  // namespace tessarun::master
