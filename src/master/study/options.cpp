#include "master/study/options.hpp"

#include <fmt/chrono.h>

#include "common/system/machine.hpp"
#include "common/text/errors.hpp"
#include "master/study/command.hpp"
#include "master/study/folder.hpp"

namespace tessarun::master::study {
namespace {

namespace fs = std::filesystem;

Option text_option(std::string name, std::string value_name, std::string& target,
                   std::string help) {
  return {std::move(name), std::move(value_name), std::move(help), Option::Role::value,
          [&target](const std::string& text) { target = text; }};
}

Option words_option(std::string name, Words& target, std::string help) {
  return {.names = std::move(name),
          .value_name = "WORD",
          .help = std::move(help),
          .set = [&target](const std::string& word) { target.push_back(word); },
          .repeats = true};
}

Option name_option(std::string name, std::string& target, const Words& names, std::string help) {
  std::vector<std::pair<std::string, std::string>> choices;
  for (const std::string& one : names) choices.emplace_back(one, one);
  return choice_option(std::move(name), target, choices, std::move(help));
}

/// A flag that does nothing would make the report claim what was not so.
void require_fitting_flags(const Settings& settings, const Conditions& conditions) {
  const auto refuse_unless = [&](bool fits, const Words& flags, std::string_view launcher) {
    for (const std::string& flag : flags) {
      if (!fits && settings.contains(flag) && settings.at(flag).config_line.empty())
        throw InputError(fmt::format("--{} is for --launcher {}", flag, launcher));
    }
  };
  refuse_unless(conditions.uses_slurm(), {"exclusive", "sbatch-option", "wait"}, "slurm");
  refuse_unless(conditions.is_simulated(), {"latency", "bandwidth", "core-speed"}, "simulate");
  refuse_unless(!conditions.is_simulated(), {"bind"}, "mpirun, slurm or srun");
}

/// Two of these on the command line imply the third, whatever the config file says.
Sweep with_typed_layout(Sweep sweep, const Settings& settings) {
  std::vector<std::vector<int>*> untyped;
  for (const auto& [key, counts] : {std::pair{"ranks", &sweep.ranks},
                                    {"nodes", &sweep.nodes},
                                    {"ranks-per-node", &sweep.ranks_per_node}}) {
    if (!settings.contains(key) || !settings.at(key).config_line.empty()) untyped.push_back(counts);
  }
  if (untyped.size() == 1) untyped.front()->clear();
  return sweep;
}

/// As it was typed, but for the order of the flags.
std::string invocation_of(const Settings& settings) {
  Words words{"tessarun", "study", "run"};
  for (const auto& [key, setting] : settings) {
    const bool is_incidental = key == "json" || key == "quiet" || key == "retry-failed" ||
                               key == "wait" || key == "time-limit";
    if (key == "command" || is_incidental || !setting.config_line.empty()) continue;
    for (const std::string& text : setting.texts)
      words.push_back(fmt::format("--{}={}", key, text));
  }
  if (const auto& command = settings.at("command"); command.config_line.empty()) {
    words.emplace_back("--");
    words.insert(words.end(), command.texts.begin(), command.texts.end());
  }
  return as_typed(words);
}

class WorkingFolder {
 public:
  explicit WorkingFolder(const fs::path& folder) { current_path(folder); }
  WorkingFolder(const WorkingFolder&) = delete;
  WorkingFolder& operator=(const WorkingFolder&) = delete;
  ~WorkingFolder() {
    std::error_code ignored;
    current_path(before_, ignored);
  }

 private:
  fs::path before_ = fs::current_path();
};

}  // namespace

Options StudyOptions::declare() {
  Conditions& conditions = study.conditions;
  const Options subject{
      required(words_option(
          "command", study.command,
          "What would follow `tessarun`, after --. {4096*cores} in it makes the scaling weak")),
      required(folder_option("-o,--output", output,
                             "For the records and the report. A study that is there is continued")),
      text_option("--title", "TEXT", study.title, "Of the report (default: the command's name)"),
      with_section(flag_option("--full", is_full,
                               "Use the config file's [full] section: the size for a cluster"))};
  const Options method{
      integer_option("--repeat", study.repeats, 1, 1000, "Timed runs of each setting (default: 3)"),
      integer_option(
          "--warm-up", study.warm_ups, 0, 1000,
          "Untimed runs before a setting's first, or under Slurm in each job (default: 0)"),
      seconds_option("--run-limit", run_limit_seconds,
                     "A run that takes longer by the wall clock fails"),
      flag_option("--retry-failed", retries_failed, "Also repeat the runs that have failed"),
      flag_option("--dry-run", is_dry_run,
                  "Check the study and list its runs, but start and write nothing"),
      name_option("--launcher", conditions.launcher, {"mpirun", "slurm", "srun", "simulate"},
                  "slurm submits jobs, and srun works inside an allocation (default: mpirun)"),
      name_option("--bind", conditions.binding, {"none", "core", "socket", "numa"},
                  "What each rank is bound to (default: none)"),
      words_option("--launcher-option", conditions.launcher_options,
                   "For mpirun, srun or smpirun, as --launcher-option=WORD; may be repeated"),
      text_option("--mpirun", "PROGRAM", study.mpirun,
                  "The launcher of this build's MPI (default: $TESSARUN_MPIRUN, or mpirun)"),
      flag_option("--exclusive", conditions.is_exclusive, "Slurm: share no node with other jobs"),
      words_option("--sbatch-option", study.sbatch_options,
                   "Slurm: such as --sbatch-option=--partition=fast; may be repeated"),
      flag_option("--wait", waits, "Slurm: wait for the jobs, and print the report"),
      amount_option("--core-speed", conditions.core_speed, 0.001, 1000,
                    "Simulation: a core's speed over that of this one (default: 1)")};
  return subject + sweep.declare() + method;
}

Study StudyOptions::plan(const Job& job, const std::vector<Workload>& workloads) const {
  require_fitting_flags(job.settings, study.conditions);
  if (is_full && job.options.config.empty())
    throw InputError("--full chooses a section of a --config file");
  Study planned = study;
  planned.conditions.is_exclusive &= planned.conditions.uses_slurm();
  planned.conditions.folder = !job.settings.at("command").config_line.empty()
                                  ? canonical(absolute(job.options.config).parent_path())
                                  : fs::current_path();
  planned.started = fmt::format("{:%F %T} UTC", fmt::gmtime(std::time(nullptr)));
  planned.run_limit_seconds = run_limit_seconds.value_or(0);
  planned.seed = job.options.seed;
  planned.invocations = {invocation_of(job.settings)};
  const std::string named_launcher = environment_variable("TESSARUN_MPIRUN").value_or("");
  if (!job.settings.contains("mpirun") && !named_launcher.empty()) planned.mpirun = named_launcher;
  if (planned.mpirun.find('/') != std::string::npos) planned.mpirun = fs::absolute(planned.mpirun);
  if (fs::path(planned.command.front()).filename() == "tessarun")
    planned.command.erase(planned.command.begin());
  for (const char* flag : {"seed", "isa"}) {
    if (job.settings.contains(flag))
      planned.command = with_flag(planned.command, flag, job.settings.at(flag).texts.front());
  }
  {
    const WorkingFolder as_the_runs(planned.conditions.folder);
    with_typed_layout(sweep, job.settings).spread(planned, workloads);
  }
  if (planned.conditions.is_simulated() &&
      std::ranges::any_of(planned.points,
                          [](const Point& point) { return point.layout.threads > 1; }))
    throw InputError("simulated ranks have one thread each; use --ranks-per-node to fill a node");
  if (planned.title.empty())
    planned.title = "Scaling of " + as_typed({planned.command[0], planned.command[1]});
  require_storable(planned);
  return planned;
}

}  // namespace tessarun::master::study
