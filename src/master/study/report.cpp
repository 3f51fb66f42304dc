#include "master/study/report.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/io/files.hpp"
#include "common/text/errors.hpp"
#include "common/text/text.hpp"
#include "master/study/commands.hpp"
#include "master/study/page.hpp"
#include "master/study/slurm.hpp"
#include "master/study/table.hpp"

namespace tessarun::master::study {
namespace {

using Kind = Folder::Kind;
using Queue = std::optional<std::set<std::string>>;

void add_run(Row& row, const Run& run, const Folder& folder, const Queue& queue) {
  const auto job = folder.note(run, Kind::job);
  if (folder.has(run, Kind::record)) {
    try {
      row.records.push_back(read_record(folder.file(run, Kind::record)));
    } catch (const InputError& error) {
      row.failures.emplace_back(error.what());
    }
  } else if (const auto failure = folder.note(run, Kind::failure)) {
    row.failures.push_back(fmt::format("runs/{}: {}", run.name(), *failure));
  } else if (job && queue && !queue->contains(*job)) {
    row.failures.push_back(
        fmt::format("runs/{}: Slurm job {} ended without a record", run.name(), *job));
  } else {
    ++row.pending;
  }
}

std::vector<Row> read_rows(const Study& study, const Folder& folder) {
  // Asked first, so that a job which ends meanwhile is not taken for lost.
  const Queue queue = study.conditions.uses_slurm() ? queued_jobs() : std::nullopt;
  std::vector<Row> rows;
  for (const Point& point : study.points) {
    Row& row = rows.emplace_back(Row{&point});
    for (int repeat = 1; repeat <= study.repeats; ++repeat)
      add_run(row, {point, repeat}, folder, queue);
  }
  analyse(study, rows);
  return rows;
}

std::set<std::string> changed_inputs(const std::vector<Row>& rows) {
  std::map<std::string, std::string> hashes;
  std::set<std::string> changed;
  for (const Row& row : rows) {
    for (const Record& record : row.records) {
      for (const auto& [path, hash] : record.inputs.value_or(decltype(hashes){})) {
        if (hashes.try_emplace(path, hash).first->second != hash) changed.insert(path);
      }
    }
  }
  return changed;
}

void summarise(const Study& study, const std::vector<Row>& rows, Outcome& outcome) {
  std::size_t complete = 0;
  std::size_t failed = 0;
  std::size_t pending = 0;
  std::vector<Json> settings;
  std::set<std::string> curves;
  for (const Row& row : rows) {
    complete += row.records.size();
    failed += row.failures.size();
    pending += row.pending;
    settings.push_back(Json::object(json_of(cells_of(study, row))));
    if (!row.amdahl_serial || !curves.insert(row.curve).second) continue;
    outcome.summary.emplace_back("Amdahl fit",
                                 fmt::format("{:.3g}% serial{}{}{}", 100 * *row.amdahl_serial,
                                             row.curve.empty() ? "" : " for ", row.curve,
                                             study.conditions.is_simulated() ? ", simulated" : ""));
  }
  const bool agree = std::ranges::all_of(rows, &Row::agrees);
  outcome.result = {{"runs", complete},
                    {"failed", failed},
                    {"pending", pending},
                    {"results_agree", study.compares_results ? Json(agree) : Json()},
                    {"settings", Json::array(settings)}};
  outcome.summary.emplace_back(
      "runs", fmt::format("{} complete, {} failed, {} not run yet", complete, failed, pending));
  if (complete > 0) {
    const char* const verdict =
        agree ? "the same in all runs of each problem" : "NOT THE SAME in all runs of a problem";
    outcome.summary.emplace_back(
        "results", study.compares_results ? verdict : "measurements, so not compared");
  }
  if (failed > 0) {
    const Row& first =
        *std::ranges::find_if(rows, [](const Row& row) { return !row.failures.empty(); });
    outcome.failures.push_back(
        fmt::format("{} failed, such as {}; `study run --retry-failed` tries again",
                    counted(failed, "run"), first.failures.front()));
  }
  for (const std::string& path : changed_inputs(rows))
    outcome.failures.push_back(path + " changed between the runs, so their times do not compare");
  if (!agree) outcome.failures.emplace_back("runs of one problem gave different results");
}

class Reporter final : public Driver {
 public:
  Options declare() override {
    return {required(folder_option("folder", path_, "The -o of a `study run`"))};
  }

  void prepare(const Job& /*job*/) override {
    study_ = Folder(path_).read_study();
    require_writable(path_ / "report.html");
  }

  Outcome run(const Job& /*job*/) override { return report_on(study_, Folder(path_)); }

 private:
  std::filesystem::path path_;
  Study study_;
};

}  // namespace

Outcome report_on(const Study& study, const Folder& folder) {
  const std::vector<Row> rows = read_rows(study, folder);
  Outcome outcome;
  outcome.has_own_time = false;
  outcome.table = terminal_table(study, rows);
  summarise(study, rows, outcome);
  const std::filesystem::path table = folder.path() / "results.csv";
  const std::filesystem::path page = folder.path() / "report.html";
  outcome.write_output("table", table, [&] { write_file(table, csv_of(study, rows)); });
  outcome.write_output("page", page, [&] { write_page(page, study, rows, folder); });
  return outcome;
}

std::unique_ptr<Driver> make_reporter() { return std::make_unique<Reporter>(); }

}  // namespace tessarun::master::study
