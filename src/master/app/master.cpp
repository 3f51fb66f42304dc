#include "master/app/master.hpp"

#include <fmt/core.h>

#include <iostream>
#include <optional>

#include "common/io/files.hpp"
#include "common/mpi/heartbeat.hpp"
#include "common/store/checksum.hpp"
#include "common/system/signals.hpp"
#include "common/text/text.hpp"
#include "master/app/stop_reason.hpp"
#include "master/launch/checks.hpp"
#include "master/launch/worker_map.hpp"
#include "master/report/batch_log.hpp"
#include "master/report/trace.hpp"

namespace tessarun::master {

Master::Master(const std::vector<Workload>& workloads, std::vector<std::string> arguments, Log& log)
    : arguments_(std::move(arguments)), build_(build_of(workloads)), log_(log) {
  for (const Workload& workload : workloads) {
    drivers_.push_back(workload.make_driver());
    commands_.push_back({.name = workload.name,
                         .summary = workload.summary,
                         .examples = workload.examples,
                         .options = drivers_.back()->declare(),
                         .can_resume = drivers_.back()->can_resume()});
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
  world.profile().phases.enter("read", start);
  machines_ = worker::gather_machines(world, build_);
  worker::Launch launch;
  try {
    require_one_build(machines_, log_);
    launch = decide_launch(world);
  } catch (const InputError& error) {
    const ExitCode code = refuse(error);
    worker::share_launch(world);
    return code;
  }
  worker::share_launch(world, launch);

  const worker::Context context = launch.context(world);
  const Job job{.context = context,
                .options = options_,
                .log = log_,
                .machines = machines_,
                .settings = choice_.settings,
                .command = commands_[choice_.command],
                .outputs = outputs_};
  try {
    mpi::Heartbeat heartbeat(world, launch.timeout_seconds);
    const bool is_good = worker::share_verdict(world, launch, prepare(job));
    const ExitCode code = is_good ? compute(job, start) : ExitCode::bad_input;
    heartbeat.dismiss();
    return code;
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

ExitCode Master::refuse(const InputError& error) {
  log_.error(error.what());
  record_status("bad-input");
  return ExitCode::bad_input;
}

bool Master::prepare(const Job& job) {
  try {
    drivers_[choice_.command]->prepare(job);
    for (const NamedFile& file : outputs_.files()) {
      if (options_.json && file.role == Option::Role::input_file && is_regular_file(file.path))
        input_hashes_.emplace_back(file.path.string(), hash_of_file(file.path));
    }
  } catch (const InputError& error) {
    refuse(error);
    return false;
  }
  if (!can_resume() && choice_.settings.contains("checkpoint"))
    log_.warn("this command saves no checkpoint");
  if (const auto advice = clean_stop_advice(); advice && !options_.checkpoint.empty())
    log_.info("Ctrl-C may leave no time to save. " + *advice);
  catch_stop_signals();
  record_status(outputs_.has_stream() ? "streaming" : "running");
  return true;
}

ExitCode Master::compute(const Job& job, double start) {
  const mpi::World& world = job.context.world;
  world.profile().phases.enter("compute", world.now());
  Outcome outcome = drivers_[choice_.command]->run(job);
  job.begin_writing();
  // The clock stops before the instruments are read, so that a traced run compares with others.
  const double end = world.now();
  world.profile().phases.enter("", end);
  const std::vector<worker::RankProfile> profiles = worker::gather_profiles(world);
  outcome.compute_seconds = job.compute_seconds();
  add_time_shares(outcome, profiles);
  outcome.write_output("trace", options_.trace, [&] { write_trace(job, profiles, start); });

  const ExitCode code = conclude({.job = job,
                                  .outcome = outcome,
                                  .profiles = profiles,
                                  .input_hashes = input_hashes_,
                                  .total_seconds = end - start});
  const std::string_view status = status_of(outcome, code);
  record_status(status);
  // srun would report the exit code as an error, and the batch script has the status.
  const bool is_requeued = status == "warning" && environment_variable("TESSARUN_REQUEUES") == "1";
  return is_requeued ? ExitCode::complete : code;
}

std::string_view Master::status_of(const Outcome& outcome, ExitCode code) const {
  if (code != ExitCode::stopped) return code == ExitCode::complete ? "complete" : "failure";
  if (outputs_.has_stream()) return "streaming";
  const bool is_warned =
      outcome.ending == Ending::signal && !termination_received() && can_resume();
  return is_warned ? "warning" : stop_reason_of(outcome.ending);
}

std::string Master::how_to_continue() const {
  if (drivers_[choice_.command]->keeps_own_progress())
    return "run the same command again to continue";
  if (!can_resume()) return "this command can only be run again from the start";
  if (options_.checkpoint.empty())
    return "with --checkpoint FILE, a later run could have continued from here";
  if (is_checkpoint_implied_)
    return "to continue, add --checkpoint " + as_typed({options_.checkpoint}) + " to the command";
  return "run the same command again to continue from " + options_.checkpoint.string();
}

void Master::claim_outputs(const Options& options) {
  std::vector<NamedFile> files = named_files(options, choice_.settings);
  const std::string implied = environment_variable("TESSARUN_CHECKPOINT").value_or("");
  if (!can_resume()) {
    options_.checkpoint.clear();
    std::erase_if(files,
                  [](const NamedFile& file) { return file.role == Option::Role::checkpoint; });
  } else if (options_.checkpoint.empty() && !implied.empty()) {
    options_.checkpoint = implied;
    is_checkpoint_implied_ = true;
    files.push_back(
        {.option = "$TESSARUN_CHECKPOINT", .path = implied, .role = Option::Role::checkpoint});
  } else if (options_.checkpoint_every_seconds && options_.checkpoint.empty()) {
    log_.warn("--checkpoint-every saves nothing without --checkpoint FILE");
  }
  if (!options_.output_folder.empty()) outputs_.make_folder(options_.output_folder);
  outputs_.take(std::move(files));
}

worker::Launch Master::decide_launch(const mpi::World& world) {
  const Options options = options_.declare();
  const auto parsed = parse_command_line(arguments_, commands_, options);
  if (!std::holds_alternative<Choice>(parsed)) throw InputError("give -h as a word of its own");
  choice_ = std::get<Choice>(parsed);
  const Options all = commands_[choice_.command].options + options;
  choice_.settings = apply_settings(all, choice_.settings);

  if (options_.quiet) log_.be_quiet();
  if (is_batch_log()) log_start(log_, arguments_, machines_);
  claim_outputs(all);
  const MasterRole role = drivers_[choice_.command]->master_role();
  if (role == MasterRole::dedicated && world.size() == 1) {
    log_.warn("--dedicated-master needs a second rank, so rank 0 computes after all");
  }
  if (options_.threads > 1 && !world.allows_threads()) {
    throw InputError("this MPI library does not support threads; use --threads 1");
  }
  require_isa(machines_, options_.isa);

  const int threads = world.allows_threads() ? options_.threads : 1;
  worker::Launch launch{.workload = static_cast<int>(choice_.command),
                        .worker_map = make_worker_map(machines_, threads, role)};
  for (const Machine& machine : machines_) {
    launch.isa_of_rank.push_back(options_.isa.value_or(machine.best_isa));
  }
  launch.timeout_seconds = options_.worker_timeout_seconds.value_or(0);
  if (!options_.trace.empty())
    launch.spans_per_lane = spans_per_lane(world.size(), launch.worker_map.workers());
  if (const auto warning = pinning_warning(machines_, launch.worker_map)) log_.warn(*warning);
  return launch;
}

ExitCode Master::conclude(const RunRecord& record) {
  const Outcome& outcome = record.outcome;
  if (is_batch_log() && outcome.has_own_time && !mpi::is_simulated()) log_end(record);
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
  const PipeWait wait(true);
  if (std::cout << text << std::flush) return true;
  log_.error("cannot write to standard output");
  return false;
}

}  // namespace tessarun::master
