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

void add_fits(const Findings& findings, Outcome& outcome) {
  std::set<std::string> curves;
  for (const Row& row : findings.rows) {
    if (!row.whole.amdahl_serial || !curves.insert(row.curve).second) continue;
    const std::string curve = findings.named(row.curve);
    const bool lacks_label = findings.study->conditions.is_simulated() && findings.name.empty();
    outcome.summary.emplace_back(
        "Amdahl fit",
        fmt::format("{:.3g}% of the whole run is serial{}{}{}", 100 * *row.whole.amdahl_serial,
                    curve.empty() ? "" : " for ", curve, lacks_label ? ", simulated" : ""));
  }
}

void summarise(const std::vector<Findings>& report, Outcome& outcome) {
  std::size_t complete = 0;
  std::size_t pending = 0;
  Words failures;
  std::vector<Json> settings;
  bool agree = true;
  bool is_compared = true;
  for (const Findings& findings : report) {
    for (const Row& row : findings.rows) {
      complete += row.records.size();
      failures.insert(failures.end(), row.failures.begin(), row.failures.end());
      pending += row.pending;
      agree &= row.agrees;
      settings.push_back(Json::object(json_of(cells_of(findings, row))));
    }
    is_compared &= findings.study->compares_results;
    add_fits(findings, outcome);
    for (const std::string& path : changed_inputs(findings.rows))
      outcome.failures.push_back(path + " changed between the runs, so their times do not compare");
  }
  const std::size_t failed = failures.size();
  outcome.result = {{"runs", complete},
                    {"failed", failed},
                    {"pending", pending},
                    {"results_agree", is_compared ? Json(agree) : Json()},
                    {"settings", Json::array(settings)}};
  outcome.summary.emplace_back(
      "runs", fmt::format("{} complete, {} failed, {} not run yet", complete, failed, pending));
  if (complete > 0) {
    const char* const verdict =
        agree ? "the same in all runs of each problem" : "NOT THE SAME in all runs of a problem";
    outcome.summary.emplace_back("results",
                                 is_compared ? verdict : "measurements, so not compared");
  }
  if (failed > 0) {
    outcome.failures.push_back(
        fmt::format("{} failed, such as {}; `study run --retry-failed` tries again",
                    counted(failed, "run"), failures.front()));
  }
  if (!agree) outcome.failures.emplace_back("runs of one problem gave different results");
}

Outcome write_report(const std::vector<Findings>& report, const std::string& title,
                     const std::filesystem::path& folder) {
  Outcome outcome;
  outcome.has_own_time = false;
  outcome.table = terminal_table(report);
  summarise(report, outcome);
  const std::filesystem::path table = folder / "results.csv";
  const std::filesystem::path page = folder / "report.html";
  outcome.write_output("table", table, [&] { write_file(table, csv_of(report)); });
  outcome.write_output("page", page, [&] { write_page(page, title, report); });
  return outcome;
}

class Reporter final : public Driver {
 public:
  Options declare() override {
    return {required(files_option(paths_,
                                  [](std::filesystem::path& path) {
                                    return folder_option(
                                        "folder", path,
                                        "The -o of a `study run`; several are drawn together");
                                  })),
            folder_option("-o,--output", output_,
                          "For the report (default: the study's own, if there is one study)"),
            {"--title", "TEXT", "Of the report (default: the first study's)", Option::Role::value,
             [this](const std::string& text) { title_ = text; }}};
  }

  void prepare(const Job& job) override {
    for (const std::filesystem::path& path : paths_) studies_.push_back(Folder(path).read_study());
    if (output_.empty() && paths_.size() > 1)
      throw InputError("name a folder for the joint report with -o");
    if (!output_.empty() && Folder(output_).has_study())
      throw InputError(output_,
                       "it holds a study, whose own report would be lost; name another folder");
    if (output_.empty()) output_ = paths_.front();
    if (std::ranges::count(studies_, studies_.front().is_weak, &Study::is_weak) <
        std::ssize(studies_))
      throw InputError("weak and strong scaling do not go on one chart; report them apart");
    job.outputs.make_folder(output_);
    require_writable(output_ / "report.html");
  }

  Outcome run(const Job& /*job*/) override {
    std::vector<Findings> report;
    for (std::size_t index = 0; index < paths_.size(); ++index) {
      const Folder folder(paths_[index]);
      const std::string name = (paths_[index].lexically_normal() / "").parent_path();
      report.push_back({paths_.size() > 1 ? name : "", folder.path(), &studies_[index],
                        read_rows(studies_[index], folder)});
    }
    return write_report(report, title_.empty() ? studies_.front().title : title_,
                        absolute(output_));
  }

 private:
  std::vector<std::filesystem::path> paths_;
  std::filesystem::path output_;
  std::string title_;
  std::vector<Study> studies_;
};

}  // namespace

Outcome report_on(const Study& study, const Folder& folder) {
  return write_report({{"", folder.path(), &study, read_rows(study, folder)}}, study.title,
                      folder.path());
}

std::unique_ptr<Driver> make_reporter() { return std::make_unique<Reporter>(); }

}  // namespace tessarun::master::study
