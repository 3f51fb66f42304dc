#include "master/study/slurm.hpp"

#include <fmt/core.h>
#include <fmt/ranges.h>

#include <cmath>
#include <iterator>
#include <sstream>

#include "common/io/files.hpp"
#include "master/study/launchers.hpp"

namespace tessarun::master::study {
namespace {

constexpr const char* script_name = "job.sbatch";

bool never_stop() { return false; }

/// The user's options come between the defaults and what the job needs, and the last one wins.
Process submission(const Study& study, const Folder& folder, const Words& defaults,
                   const Words& needs, const Words& arguments) {
  Process process{{"sbatch", "--parsable"}, folder.path()};
  for (const Words& part :
       {defaults, study.sbatch_options, needs, {script_name, this_program()}, arguments})
    process.words.insert(process.words.end(), part.begin(), part.end());
  return process;
}

std::string submit(const Process& process, const Folder& folder) {
  write_file(folder.path() / script_name, "#!/bin/sh\nexec \"$@\"\n");
  const Process::Answer answer = process.ask(never_stop);
  if (answer.exit_code != 0) throw std::runtime_error(answer.errors);
  const std::string line = answer.output.substr(answer.output.rfind('\n') + 1);
  return line.substr(0, line.find(';'));
}

}  // namespace

Process submission_of(const Study& study, const Run& run, const Folder& folder) {
  const Layout& layout = run.point.layout;
  Words defaults{"--job-name=tessarun-" + run.name(),
                 fmt::format("--output=runs/{}.slurm.log", run.name())};
  if (study.run_limit_seconds > 0) {
    constexpr double start_up_minutes = 2;
    defaults.push_back(fmt::format(
        "--time={:.0f}",
        std::ceil(study.run_limit_seconds * (1 + study.warm_ups) / 60) + start_up_minutes));
  }
  Words needs{fmt::format("--ntasks={}", layout.ranks),
              fmt::format("--cpus-per-task={}", layout.threads)};
  if (layout.nodes() > 0) {
    needs.push_back(fmt::format("--nodes={}", layout.nodes()));
    needs.push_back(fmt::format("--ntasks-per-node={}", layout.fullest_node()));
  }
  if (study.conditions.is_exclusive) needs.emplace_back("--exclusive");
  return submission(study, folder, defaults, needs, {"study", "step", folder.path(), run.name()});
}

std::string submit_run(const Study& study, const Run& run, const Folder& folder) {
  std::string job = submit(submission_of(study, run, folder), folder);
  write_file(folder.file(run, Folder::Kind::job), job + "\n");
  return job;
}

std::string submit_report(const Study& study, const Words& after_jobs, const Folder& folder) {
  const Words needs{"--nodes=1", "--ntasks=1", "--cpus-per-task=1", "--time=10",
                    fmt::format("--dependency=afterany:{}", fmt::join(after_jobs, ":"))};
  return submit(submission(study, folder, {"--job-name=tessarun-report", "--output=report.log"},
                           needs, {"study", "report", folder.path()}),
                folder);
}

std::optional<std::set<std::string>> queued_jobs() {
  Process squeue{{"squeue", "--me", "--all", "--noheader", "--format=%A",
                  "--states=PENDING,CONFIGURING,RUNNING,SUSPENDED,REQUEUED"}};
  // The user's own filters would hide jobs.
  for (const std::string filter : {"ACCOUNT", "LICENSES", "NAMES", "PARTITION", "QOS", "USERS"})
    squeue.environment["SQUEUE_" + filter] = std::nullopt;
  const Process::Answer answer = squeue.ask(never_stop);
  if (answer.exit_code != 0) return std::nullopt;
  std::istringstream lines(answer.output);
  return std::set<std::string>{std::istream_iterator<std::string>(lines), {}};
}

}  // namespace tessarun::master::study
