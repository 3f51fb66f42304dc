#include "master/study/page.hpp"

#include <fmt/core.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "common/page/form.hpp"
#include "common/text/errors.hpp"
#include "common/text/text.hpp"
#include "embedded/study_html.hpp"
#include "embedded/study_js.hpp"
#include "embedded/study_scaling_js.hpp"
#include "embedded/study_timeline_js.hpp"
#include "master/study/folder.hpp"
#include "master/study/table.hpp"

namespace tessarun::master::study {
namespace {

// Past this many settings, only an even pick of them has a timeline, to keep the page small.
constexpr std::size_t most_timelines = 64;
constexpr std::size_t most_names_listed = 24;

Json microseconds(double seconds) { return std::llround(1e6 * seconds); }

Json lane_json(const SpanLog& lane) {
  std::vector<Json> spans;
  for (const Span& span : lane.spans())
    spans.push_back(Json::array({microseconds(span.start), microseconds(span.end),
                                 microseconds(span.seconds), span.count}));
  return Json::array(spans);
}

/// Null if the trace is missing or damaged, which costs the page only that picture.
Json timeline_json(const std::filesystem::path& trace) {
  Timeline timeline;
  try {
    timeline = read_timeline(trace);
  } catch (const InputError&) {
    return {};
  }
  std::vector<Json> threads;
  for (const TimelineRow& row : timeline.threads) {
    threads.push_back(Json::object({{"rank", row.rank},
                                    {"thread", row.thread},
                                    {"tasks", lane_json(row.tasks)},
                                    {"splits", lane_json(row.splits)}}));
  }
  Json::Members phases;
  for (const auto& [name, lane] : timeline.phases) phases.emplace_back(name, lane_json(lane));
  return Json::object({{"threads", Json::array(threads)},
                       {"phases", Json::object(phases)},
                       {"messages", lane_json(timeline.messages)},
                       {"waits", lane_json(timeline.waits)}});
}

Json ranks_json(const Row& row) {
  std::vector<Json> ranks;
  if (row.records.empty()) return Json::array(ranks);
  for (const RankTimes& rank : row.typical().ranks)
    ranks.push_back(Json::array({microseconds(rank.compute), microseconds(rank.communication),
                                 microseconds(rank.serial), microseconds(rank.idle)}));
  return Json::array(ranks);
}

Values conditions_of(const Study& study) {
  const Conditions& conditions = study.conditions;
  Values facts{{"Command", "tessarun " + as_typed(study.command)},
               {"Working folder", conditions.folder},
               {"Started", study.started},
               {"Runs", fmt::format("{} of each setting, in an order shuffled by seed {}, after {}",
                                    study.repeats, study.seed, counted(study.warm_ups, "warm-up"))},
               {"Launcher", conditions.launcher}};
  if (!study.invocations.empty())
    facts.emplace(facts.begin() + 1, "To reproduce it",
                  fmt::to_string(fmt::join(study.invocations, "\n")));
  if (conditions.is_simulated() &&
      std::ranges::count(conditions.launcher_options, "-platform") > 0) {
    facts.emplace_back("Simulated cluster", "the platform file among the launcher options");
  } else if (conditions.is_simulated()) {
    facts.emplace_back(
        "Simulated cluster",
        fmt::format("{} µs latency and {} Gbit/s links to one switch, unless a setting says "
                    "otherwise, and cores {} times as fast as the CPU below",
                    conditions.latency_us, conditions.gigabits, conditions.core_speed));
  } else {
    facts.emplace_back(
        "Binding", conditions.binding + (conditions.is_exclusive ? ", on exclusive nodes" : ""));
  }
  if (!conditions.launcher_options.empty())
    facts.emplace_back("Launcher options", as_typed(conditions.launcher_options));
  if (conditions.uses_slurm() && !study.sbatch_options.empty())
    facts.emplace_back("sbatch options, at the latest start", as_typed(study.sbatch_options));
  if (study.run_limit_seconds > 0)
    facts.emplace_back("Limit of a run, at the latest start",
                       duration_text(study.run_limit_seconds));
  return facts;
}

Json provenance_json(const Study& study, const std::vector<Row>& rows) {
  Provenance seen;
  for (const Row& row : rows) {
    for (const Record& record : row.records) {
      for (const auto& [label, values] : record.provenance)
        seen[label].insert(values.begin(), values.end());
    }
  }
  Values facts = conditions_of(study);
  for (const auto& [label, values] : seen) {
    const std::size_t listed = std::min(values.size(), most_names_listed);
    facts.emplace_back(
        label,
        fmt::format(
            "{}{}",
            fmt::join(values.begin(),
                      std::next(values.begin(), static_cast<std::ptrdiff_t>(listed)), ", "),
            listed < values.size() ? fmt::format(" and {} more", values.size() - listed) : ""));
  }
  std::vector<Json> pairs;
  for (const auto& [label, text] : facts) pairs.push_back(Json::array({label, text}));
  return Json::array(pairs);
}

Json row_json(const Findings& findings, const Row& row, bool wants_timeline) {
  const Folder folder(findings.folder);
  const bool has_timeline = wants_timeline && folder.has({*row.point}, Folder::Kind::record);
  Json::Members phases;
  if (!row.records.empty()) phases.assign(row.typical().phases.begin(), row.typical().phases.end());
  Json::Members members = json_of(cells_of(findings, row));
  members.insert(
      members.end(),
      {{"setting", findings.named(row.point->description())},
       {"curve", findings.named(row.curve)},
       {"remarks", remarks_on(*findings.study, row)},
       {"failures", Json::array({row.failures.begin(), row.failures.end()})},
       {"phases", Json::object(phases)},
       {"times", ranks_json(row)},
       {"timeline",
        has_timeline ? timeline_json(folder.file({*row.point}, Folder::Kind::trace)) : Json()}});
  return Json::object(members);
}

}  // namespace

void write_page(const std::filesystem::path& path, const std::string& title,
                const std::vector<Findings>& report) {
  std::vector<Json> rows;
  std::vector<Json> studies;
  bool is_weak = false;
  bool compares_results = true;
  for (const Findings& findings : report) {
    const std::size_t stride =
        (findings.rows.size() * report.size() + most_timelines - 1) / most_timelines;
    for (std::size_t index = 0; const Row& row : findings.rows)
      rows.push_back(row_json(findings, row, index++ % stride == 0));
    studies.push_back(Json::object({{"name", findings.named("")},
                                    {"facts", provenance_json(*findings.study, findings.rows)}}));
    is_weak |= findings.study->is_weak;
    compares_results &= findings.study->compares_results;
  }
  const Json data = Json::object({{"title", title},
                                  {"weak", is_weak},
                                  {"compared", compares_results},
                                  {"rows", Json::array(rows)},
                                  {"studies", Json::array(studies)}});
  page::write_filled(path, embedded::study_html,
                     {{"style", page::report_style()},
                      {"figures", page::figures_script()},
                      {"data", page::script_text(data)},
                      {"scaling", embedded::study_scaling_js},
                      {"timeline", embedded::study_timeline_js},
                      {"script", embedded::study_js}});
}

}  // namespace tessarun::master::study
