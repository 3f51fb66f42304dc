#include "master/app/master.hpp"

#include <fmt/core.h>

#include <iostream>
#include <optional>

#include "common/io/files.hpp"
#include "common/mpi/heartbeat.hpp"
#include "common/system/signals.hpp"
#include "common/text/text.hpp"
#include "master/app/stop_reason.hpp"
#include "master/launch/checks.hpp"
#include "master/launch/worker_map.hpp"
#include "master/report/run_record.hpp"
#include "master/report/trace.hpp"

namespace tessarun::master {

Master::Master(const std::vector<Workload>& workloads, std::vector<std::string> arguments, Log& log)
    : arguments_(std::move(arguments)), build_(build_of(workloads)), log_(log) {
  for (const Workload& workload : workloads) {
    drivers_.push_back(workload.make_driver());
    commands_.push_back({workload.name, workload.summary, workload.examples,
                         drivers_.back()->declare(), drivers_.back()->can_resume()});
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
  machines_ = worker::gather_machines(world, build_);
  worker::Launch launch;
  worker::Context context{world, {}};
  const Job job{context, options_, log_, machines_, choice_.settings, outputs_};
  try {
    require_one_build(machines_, log_);
    launch = decide_launch(world);
    context.crew = launch.worker_map;
    context.isa = launch.isa_of_rank.front();
    drivers_[choice_.command]->prepare(job);
  } catch (const InputError& error) {
    log_.error(error.what());
    record_status("bad-input");
    worker::share_launch(world);
    return ExitCode::bad_input;
  }
  catch_stop_signals();
  remove_drafts_of_killed_runs();
  record_status("running");
  worker::share_launch(world, launch);
  try {
    return compute(job, start);
  } catch (const mpi::RankLost&) {
    const int rank = mpi::lost_rank().value_or(0);
    log_.error(fmt::format("rank {} on {} has been silent for {}, so the job ends; {}", rank,
                           machines_[rank].host, duration_text(launch.timeout_seconds),
                           how_to_continue()));
    world.abort(static_cast<int>(ExitCode::failure));
    return ExitCode::failure;
  } catch (...) {
    record_status("failure");
    throw;
  }
}

ExitCode Master::compute(const Job& job, double start) {
  const mpi::World& world = job.context.world;
  mpi::Heartbeat heartbeat(world, options_.worker_timeout_seconds.value_or(0));
  Outcome outcome = drivers_[choice_.command]->run(job);
  const std::vector<worker::RankProfile> profiles = worker::gather_profiles(world);
  add_time_shares(outcome, profiles);
  outcome.write_output("trace", options_.trace,
                       [&] { write_trace(options_.trace, profiles, machines_, start); });
  const ExitCode code = conclude(job, outcome, world.now() - start);
  if (code != ExitCode::stopped) {
    record_status(code == ExitCode::complete ? "complete" : "failure");
  } else {
    const bool is_warned =
        outcome.ending == Ending::signal && !termination_received() && can_resume();
    record_status(is_warned ? "warning" : stop_reason_of(outcome.ending));
  }
  heartbeat.dismiss();
  return code;
}

std::string Master::how_to_continue() const {
  if (drivers_[choice_.command]->keeps_own_progress())
    return "run the same command again to continue";
  if (!can_resume()) return "this command can only be run again from the start";
  if (options_.checkpoint.empty())
    return "with --checkpoint FILE, a later run could have continued from here";
  return "run the same command again to continue from " + options_.checkpoint.string();
}

void Master::choose_checkpoint() {
  const auto from_environment = environment_variable("TESSARUN_CHECKPOINT");
  if (!can_resume()) {
    if (!options_.checkpoint.empty()) log_.warn("this command saves no checkpoint");
    options_.checkpoint.clear();
  } else if (options_.checkpoint.empty() && from_environment && !from_environment->empty()) {
    options_.checkpoint = *from_environment;
    require_writable(options_.checkpoint);
  } else if (options_.checkpoint_every_seconds && options_.checkpoint.empty()) {
    log_.warn("--checkpoint-every saves nothing without --checkpoint FILE");
  }
}

// Only the holder of a checkpoint can be sure that no other job is writing its outputs.
void Master::remove_drafts_of_killed_runs() const {
  if (options_.checkpoint.empty()) return;
  for (const std::filesystem::path& output : outputs_) remove_drafts_of(output);
}

worker::Launch Master::decide_launch(const mpi::World& world) {
  const Options options = options_.declare();
  const auto parsed = parse_command_line(arguments_, commands_, options);
  if (!std::holds_alternative<Choice>(parsed)) throw InputError("give -h as a word of its own");
  choice_ = std::get<Choice>(parsed);
  const Options all = commands_[choice_.command].options + options;
  choice_.settings = apply_settings(all, choice_.settings);
  outputs_ = output_files(all, choice_.settings);

  if (options_.quiet) log_.be_quiet();
  choose_checkpoint();
  const MasterRole role = drivers_[choice_.command]->master_role();
  if (role == MasterRole::dedicated && world.size() == 1) {
    log_.warn("--dedicated-master needs a second rank, so rank 0 computes after all");
  }
  if (options_.threads > 1 && !world.allows_threads()) {
    throw InputError("this MPI library does not support threads; use --threads 1");
  }
  require_isa(machines_, options_.isa);

  const int threads = world.allows_threads() ? options_.threads : 1;
  worker::Launch launch{
      static_cast<int>(choice_.command), make_worker_map(machines_, threads, role), {}};
  for (const Machine& machine : machines_) {
    launch.isa_of_rank.push_back(options_.isa.value_or(machine.best_isa));
  }
  launch.timeout_seconds = options_.worker_timeout_seconds.value_or(0);
  if (!options_.trace.empty())
    launch.spans_per_lane = spans_per_lane(world.size(), launch.worker_map.workers());
  if (const auto warning = pinning_warning(machines_, launch.worker_map)) log_.warn(*warning);
  return launch;
}

ExitCode Master::conclude(const Job& job, const Outcome& outcome, double total_seconds) {
  const RunRecord record{commands_[choice_.command].name, job, outcome, total_seconds};
  if (outcome.took_standard_output) {
    std::cerr << record.summary();
    return log_ending(outcome);
  }
  if (!options_.json) {
    const bool printed = print(record.summary());
    const ExitCode code = log_ending(outcome);
    return printed ? code : ExitCode::failure;
  }
  // The record comes last: Open MPI 5's mpirun would splice a log line into so long a line.
  const ExitCode code = log_ending(outcome);
  return print(record.json()) ? code : ExitCode::failure;
}

ExitCode Master::log_ending(const Outcome& outcome) {
  for (const std::string& failure : outcome.failures) log_.error(failure);
  if (!outcome.failures.empty()) return ExitCode::failure;
  if (!stopped_early(outcome.ending)) return ExitCode::complete;

  log_.warn(fmt::format("stopped {}; {}",
                        outcome.ending == Ending::signal ? "by a signal" : "at the time limit",
                        how_to_continue()));
  return ExitCode::stopped;
}

// Flushed at once: when a rank exits with an error code, mpirun kills the others.
bool Master::print(const std::string& text) {
  if (std::cout << text << std::flush) return true;
  log_.error("cannot write to standard output");
  return false;
}

}  // namespace tessarun::master
