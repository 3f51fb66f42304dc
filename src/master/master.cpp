#include "master/master.hpp"

#include <fmt/core.h>

#include <iostream>
#include <optional>

#include "common/base/signals.hpp"
#include "master/crew.hpp"
#include "master/run_record.hpp"

namespace tessarun::master {

Master::Master(const std::vector<Workload>& workloads, std::vector<std::string> arguments, Log& log)
    : arguments_(std::move(arguments)), log_(log) {
  for (const Workload& workload : workloads) {
    drivers_.push_back(workload.make_driver());
    commands_.push_back(
        {workload.name, workload.summary, workload.examples, drivers_.back()->declare()});
  }
}

ExitCode Master::print_requested_text() {
  try {
    const auto parsed = parse_command_line(arguments_, commands_, options_.declare());
    const auto* text = std::get_if<std::string>(&parsed);
    if (text == nullptr) throw InputError("the flag before --help or --version lacks its value");
    return print(*text) ? ExitCode::complete : ExitCode::failure;
  } catch (const InputError& error) {
    log_.error(error.what());
    return ExitCode::bad_input;
  }
}

ExitCode Master::run(const mpi::World& world) {
  const double start = world.now();
  machines_ = worker::gather_machines(world);
  worker::Launch launch;
  worker::Context context{world, {}};
  const Job job{context, options_, log_, machines_};
  try {
    launch = decide_launch(world);
    context.crew = launch.crew;
    context.isa = launch.isa_of_rank.front();
    drivers_[choice_.command]->prepare(job);
  } catch (const InputError& error) {
    log_.error(error.what());
    worker::share_launch(world);
    return ExitCode::bad_input;
  }
  catch_stop_signals();
  worker::share_launch(world, launch);
  Outcome outcome = drivers_[choice_.command]->run(job);
  outcome.ranks.resize(world.size());
  return conclude(job, outcome, world.now() - start);
}

worker::Launch Master::decide_launch(const mpi::World& world) {
  const Options options = options_.declare();
  const auto parsed = parse_command_line(arguments_, commands_, options);
  if (!std::holds_alternative<Choice>(parsed)) throw InputError("give -h as a word of its own");
  choice_ = std::get<Choice>(parsed);
  choice_.settings = apply_settings(options + commands_[choice_.command].options, choice_.settings);

  if (options_.quiet) log_.be_quiet();
  if (options_.checkpoint_every_seconds && options_.checkpoint.empty()) {
    log_.warn("--checkpoint-every saves nothing without --checkpoint FILE");
  }
  const MasterRole role = drivers_[choice_.command]->master_role();
  if (role == MasterRole::dedicated && world.size() == 1) {
    log_.warn("--dedicated-master needs a second rank, so rank 0 computes after all");
  }
  if (options_.threads > 1 && !world.allows_threads()) {
    throw InputError("this MPI library does not support threads; use --threads 1");
  }
  require_isa(machines_, options_.isa);

  const int threads = world.allows_threads() ? options_.threads : 1;
  worker::Launch launch{static_cast<int>(choice_.command), make_crew(machines_, threads, role), {}};
  for (const Machine& machine : machines_) {
    launch.isa_of_rank.push_back(options_.isa.value_or(machine.best_isa));
  }
  return launch;
}

ExitCode Master::conclude(const Job& job, const Outcome& outcome, double total_seconds) {
  const RunRecord record{commands_[choice_.command].name, choice_.settings, job, outcome,
                         total_seconds};
  if (outcome.took_standard_output) std::cerr << record.summary();
  const bool printed =
      outcome.took_standard_output || print(options_.json ? record.json() : record.summary());
  for (const std::string& failure : outcome.failures) log_.error(failure);
  if (!printed || !outcome.failures.empty()) return ExitCode::failure;
  if (!stopped_early(outcome.ending)) return ExitCode::complete;

  log_.warn(fmt::format(
      "stopped {}; {}", outcome.ending == Ending::signal ? "by a signal" : "at the time limit",
      options_.checkpoint.empty()
          ? "with --checkpoint FILE, a later run could have continued from here"
          : "run the same command again to continue from " + options_.checkpoint.string()));
  return ExitCode::stopped;
}

// Flushed at once: when a rank exits with an error code, mpirun kills the others.
bool Master::print(const std::string& text) {
  if (std::cout << text << std::flush) return true;
  log_.error("cannot write to standard output");
  return false;
}

}  // namespace tessarun::master
