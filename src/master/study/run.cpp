#include <fmt/core.h>

#include <thread>

#include "common/io/files.hpp"
#include "common/store/checksum.hpp"
#include "common/system/signals.hpp"
#include "common/text/errors.hpp"
#include "common/text/text.hpp"
#include "master/app/version.hpp"
#include "master/study/command.hpp"
#include "master/study/commands.hpp"
#include "master/study/execution.hpp"
#include "master/study/launchers.hpp"
#include "master/study/options.hpp"
#include "master/study/record.hpp"
#include "master/study/report.hpp"
#include "master/study/slurm.hpp"

namespace tessarun::master::study {
namespace {

using Kind = Folder::Kind;

class Runner final : public Driver {
 public:
  explicit Runner(std::vector<Workload> (*workloads)()) : workloads_(workloads) {}

  Options declare() override { return options_.declare(); }
  [[nodiscard]] bool keeps_own_progress() const override { return true; }

  void prepare(const Job& job) override {
    if (mpi::rank_from_launcher() || mpi::is_simulated())
      throw InputError("a study starts its own ranks; run it alone, without mpirun or srun");
    study_ = options_.plan(job, workloads_());
    folder_.emplace(options_.output);
    if (!options_.is_dry_run) require_launcher(study_);
    if (!options_.is_dry_run) {
      job.outputs.make_folder(folder_->path());
      job.outputs.claim(folder_->path() / "study.json");
    }
    take_over_earlier_study(job);
    if (options_.is_dry_run) return;
    job.outputs.make_folder(folder_->path() / "runs");
    require_writable(folder_->path() / "report.html");
    if (!study_.conditions.uses_slurm()) return;
    const auto queue = queued_jobs();
    if (!queue) throw InputError("Slurm does not answer squeue; try again when it does");
    queue_ = *queue;
  }

  Outcome run(const Job& job) override {
    if (options_.is_dry_run) return list_runs();
    folder_->write_study(study_);
    deadline_ = job.deadline();
    Outcome outcome = study_.conditions.uses_slurm() ? run_as_jobs(job) : run_here(job);
    outcome.resumed = is_resumed_;
    return outcome;
  }

 private:
  void take_over_earlier_study(const Job& job) {
    is_resumed_ = folder_->has_study();
    if (!is_resumed_) {
      for (const char* name : {"results.csv", "report.html", "job.sbatch", "runs"}) {
        if (exists(folder_->path() / name) && !is_empty(folder_->path() / name))
          throw InputError(options_.output / name,
                           "it belongs to no study.json here, and would be overwritten or misread; "
                           "name another folder");
      }
      return;
    }
    const Study earlier = folder_->read_study();
    if (const std::string difference = study_.difference_from(earlier); !difference.empty())
      throw InputError(options_.output,
                       fmt::format("it holds another study: {}; name another folder", difference));
    study_.continue_from(earlier);
    require_same_inputs(job);
  }

  void require_same_inputs(const Job& job) const {
    std::map<std::string, std::string> hashes;
    std::set<std::string> doubts;
    for (const Run& run : study_.runs_in_order()) {
      if (!is_complete(run)) continue;
      Record record = read_record(folder_->file(run, Kind::record));
      if (!record.provenance["Commit"].contains(std::string(commit())))
        doubts.insert("were made by another build of tessarun");
      if (!record.inputs) doubts.insert("do not say what their input files held");
      for (const auto& [name, hash] : record.inputs.value_or(decltype(hashes){})) {
        const std::filesystem::path path = std::filesystem::path(study_.conditions.folder) / name;
        if (!hashes.contains(name)) hashes[name] = hash_of_file(path);
        if (hashes[name] == hash) continue;
        throw InputError(options_.output,
                         fmt::format("it holds runs that were timed before {} changed; name "
                                     "another folder, or remove this one",
                                     path.string()));
      }
    }
    for (const std::string& doubt : doubts) job.log.warn("runs that this study keeps " + doubt);
  }

  [[nodiscard]] bool is_complete(const Run& run) const {
    try {
      return read_record(folder_->file(run, Kind::record)).seconds > 0;
    } catch (const InputError&) {
      return false;
    }
  }

  [[nodiscard]] std::vector<Run> runs_to_do() const {
    std::vector<Run> runs;
    for (const Run& run : study_.runs_in_order()) {
      if (!is_complete(run) && (options_.retries_failed || !folder_->has(run, Kind::failure)))
        runs.push_back(run);
    }
    return runs;
  }

  [[nodiscard]] Outcome list_runs() const {
    Outcome outcome;
    outcome.has_own_time = false;
    std::vector<Json> commands;
    for (const Run& run : runs_to_do()) {
      const Words words =
          (study_.conditions.uses_slurm() ? submission_of : launch_of)(study_, run, *folder_).words;
      outcome.table.push_back(fmt::format("# {}, repeat {}: {}", run.point.description(),
                                          run.repeat, as_typed(run.point.words)));
      outcome.table.push_back(as_typed(words));
      commands.push_back(Json::array({words.begin(), words.end()}));
    }
    outcome.result = {{"commands", Json::array(commands)}};
    outcome.summary = {
        {"dry run",
         fmt::format("{} to do, of {}, in {}", counted(commands.size(), "run"),
                     counted(study_.points.size(), "setting"), study_.conditions.folder)}};
    return outcome;
  }

  [[nodiscard]] bool should_stop(const Job& job) const {
    return stop_signal_received() || job.now() >= deadline_;
  }

  [[nodiscard]] Outcome report(bool is_finished) const {
    Outcome outcome = report_on(study_, *folder_);
    if (is_finished) return outcome;
    outcome.failures.clear();  // The table shows them, and the exit code must say "stopped".
    outcome.ending = stop_signal_received() ? Ending::signal : Ending::time_limit;
    return outcome;
  }

  Outcome run_here(const Job& job) {
    const std::vector<Run> runs = runs_to_do();
    const auto stops = [&] { return should_stop(job); };
    std::set<std::string> warm_points;
    for (std::size_t index = 0; index < runs.size(); ++index) {
      const Run& run = runs[index];
      if (stops()) return report(false);
      job.log.info(
          fmt::format("run {} of {}: {}", index + 1, runs.size(), run.point.description()));
      const int warm_ups = warm_points.insert(run.point.name).second ? study_.warm_ups : 0;
      if (!execute(study_, run, *folder_, warm_ups, stops, job.log)) return report(false);
    }
    return report(true);
  }

  Outcome run_as_jobs(const Job& job) {
    Words jobs;
    Outcome outcome;
    outcome.has_own_time = false;
    try {
      for (const Run& run : runs_to_do()) {
        if (should_stop(job)) return report(false);
        jobs.push_back(job_for(run));
      }
      if (jobs.empty()) return report(true);
      const std::string report_job = submit_report(study_, jobs, *folder_);
      if (options_.waits) return report(await(report_job, job));
      outcome.result = {{"jobs", Json::array({jobs.begin(), jobs.end()})},
                        {"report_job", report_job}};
      outcome.summary = {{"submitted", counted(jobs.size(), "run")},
                         {"report", fmt::format("job {} will write {}", report_job,
                                                (folder_->path() / "report.html").string())}};
    } catch (const std::runtime_error& error) {
      outcome.failures.push_back(
          fmt::format("{}; after {}, submitting ends; the same command submits the rest",
                      error.what(), counted(jobs.size(), "job")));
    }
    return outcome;
  }

  [[nodiscard]] std::string job_for(const Run& run) const {
    const auto earlier = folder_->note(run, Kind::job);
    if (earlier && queue_.contains(*earlier)) return *earlier;
    for (const Kind kind : {Kind::record, Kind::failure, Kind::job})
      remove(folder_->file(run, kind));
    return submit_run(study_, run, *folder_);
  }

  /// Returns whether it has ended. The pauses grow, to spare Slurm's controller.
  [[nodiscard]] bool await(const std::string& slurm_job, const Job& job) const {
    job.log.info(
        fmt::format("waiting for job {}, the report; Ctrl-C leaves the jobs running", slurm_job));
    const double start = job.now();
    for (double next_look = start; !should_stop(job);
         std::this_thread::sleep_for(std::chrono::milliseconds(100))) {
      if (job.now() < next_look) continue;
      if (const auto queue = queued_jobs(); queue && !queue->contains(slurm_job)) return true;
      next_look = job.now() + std::clamp((job.now() - start) / 10, 1.0, 60.0);
    }
    return false;
  }

  std::vector<Workload> (*workloads_)();
  StudyOptions options_;
  Study study_;
  std::optional<Folder> folder_;

  std::set<std::string> queue_;
  bool is_resumed_ = false;
  double deadline_ = never;
};

}  // namespace

std::unique_ptr<Driver> make_runner(std::vector<Workload> (*workloads)()) {
  return std::make_unique<Runner>(workloads);
}

}  // namespace tessarun::master::study
