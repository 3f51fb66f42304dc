#include "master/study/page.hpp"

#include <fmt/core.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "common/page/form.hpp"
#include "common/text/errors.hpp"
#include "common/text/text.hpp"
#include "embedded/study_charts_js.hpp"
#include "embedded/study_html.hpp"
#include "embedded/study_js.hpp"
#include "embedded/study_timeline_js.hpp"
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
  std::vector<Json> rows;
  try {
    for (const TimelineRow& row : read_timeline(trace)) {
      rows.push_back(Json::object({{"rank", row.rank},
                                   {"thread", row.thread},
                                   {"tasks", lane_json(row.tasks)},
                                   {"splits", lane_json(row.splits)}}));
    }
  } catch (const InputError&) {
    return {};
  }
  return Json::array(rows);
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
  if (conditions.is_simulated() &&
      std::ranges::count(conditions.launcher_options, "-platform") > 0) {
    facts.emplace_back("Simulated cluster", "the platform file among the launcher options");
  } else if (conditions.is_simulated()) {
    facts.emplace_back(
        "Simulated cluster",
        fmt::format("{} µs latency, {} Gbit/s links to one switch, and cores {} times as fast as "
                    "the CPU below",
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

}  // namespace

void write_page(const std::filesystem::path& path, const Study& study, const std::vector<Row>& rows,
                const Folder& folder) {
  const std::size_t stride = (rows.size() + most_timelines - 1) / most_timelines;
  std::vector<Json> items;
  for (const Row& row : rows) {
    Json::Members members = json_of(cells_of(study, row));
    const bool has_timeline =
        items.size() % stride == 0 && folder.has({*row.point}, Folder::Kind::record);
    members.insert(
        members.end(),
        {{"setting", row.point->description()},
         {"curve", row.curve},
         {"remarks", remarks_on(study, row)},
         {"failures", Json::array({row.failures.begin(), row.failures.end()})},
         {"times", ranks_json(row)},
         {"timeline",
          has_timeline ? timeline_json(folder.file({*row.point}, Folder::Kind::trace)) : Json()}});
    items.push_back(Json::object(members));
  }
  const Json data = Json::object({{"title", study.title},
                                  {"weak", study.is_weak},
                                  {"simulated", study.conditions.is_simulated()},
                                  {"compared", study.compares_results},
                                  {"rows", Json::array(items)},
                                  {"provenance", provenance_json(study, rows)}});
  page::write_filled(path, embedded::study_html,
                     {{"style", page::report_style()},
                      {"library", page::chart_library()},
                      {"data", page::script_text(data)},
                      {"charts", embedded::study_charts_js},
                      {"timeline", embedded::study_timeline_js},
                      {"script", embedded::study_js}});
}

}  // namespace tessarun::master::study
