#include "master/study/table.hpp"

#include <fmt/core.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "common/math/statistics.hpp"
#include "common/text/text.hpp"

namespace tessarun::master::study {
namespace {

Cell cell_of(const std::optional<double>& value) { return value ? Cell(*value) : Cell(); }

Cell cell_of(const std::optional<Median>& median, double Median::*part) {
  return median ? Cell(*median.*part) : Cell();
}

std::optional<double> imbalance_of(const Row& row) {
  std::vector<double> values;
  for (const Record& record : row.records) values.push_back(record.imbalance);
  return values.empty() ? std::nullopt : std::optional(quantile_of(values, 0.5));
}

/// Of all ranks' time, in the typical run.
Cell share_of(const Row& row, double RankTimes::*part) {
  if (row.records.empty()) return {};
  const Record& record = row.typical();
  double seconds = 0;
  for (const RankTimes& rank : record.ranks) seconds += rank.*part;
  return seconds / record.seconds / static_cast<double>(record.ranks.size());
}

std::string status_of(const Row& row) {
  if (!row.agrees) return "results differ";
  if (!row.failures.empty()) return "failed";
  return row.pending > 0 ? "unfinished" : "complete";
}

Cells varied_cells(const Study& study, const Point& point) {
  const auto& fullest = std::ranges::max_element(study.points, {}, [](const Point& one) {
                          return one.values.size();
                        })->values;
  Cells cells;
  for (const auto& [flag, some_value] : fullest) {
    const auto own = std::ranges::find(point.values, flag, &Values::value_type::first);
    cells.emplace_back("vary_" + flag, own == point.values.end() ? Cell() : Cell(own->second));
  }
  return cells;
}

std::string csv_field(const Cell& cell) {
  if (const auto* text = std::get_if<std::string>(&cell)) return csv_text(*text);
  if (const auto* number = std::get_if<double>(&cell)) return fmt::format("{:.6g}", *number);
  if (const auto* count = std::get_if<int>(&cell)) return std::to_string(*count);
  if (const auto* truth = std::get_if<bool>(&cell)) return *truth ? "true" : "false";
  return {};
}

std::string percent(const std::optional<double>& share, int digits) {
  return share ? fmt::format("{:.{}f}%", 100 * *share, digits) : "-";
}

std::string value_text(std::string_view form, const std::optional<Median>& median,
                       double factor = 1) {
  return median ? fmt::format(fmt::runtime(form), factor * median->value) : "-";
}

std::string interval_text(const std::string& form, const std::optional<Median>& median,
                          double factor = 1) {
  if (!median || median->low == median->high) return "-";
  return fmt::format(fmt::runtime(form + " to " + form), factor * median->low,
                     factor * median->high);
}

}  // namespace

Cells cells_of(const Findings& findings, const Row& row) {
  const Study& study = *findings.study;
  const Layout& layout = row.point->layout;
  Cells cells{{"ranks", layout.ranks},
              {"threads", layout.threads},
              {"nodes", row.records.empty() ? Cell() : Cell(row.typical().hosts)},
              {"cores", layout.cores()}};
  if (!findings.name.empty()) cells.emplace(cells.begin(), "study", findings.name);
  std::ranges::move(varied_cells(study, *row.point), std::back_inserter(cells));
  const auto add_median = [&cells](const std::string& name, const std::optional<Median>& median) {
    cells.insert(cells.end(), {{name, cell_of(median, &Median::value)},
                               {name + "_low", cell_of(median, &Median::low)},
                               {name + "_high", cell_of(median, &Median::high)}});
  };
  add_median("seconds", row.compute.seconds);
  cells.emplace_back("confidence", cell_of(row.compute.seconds, &Median::confidence));
  add_median("speedup", row.compute.speedup);
  cells.insert(
      cells.end(),
      {{"efficiency", cell_of(row.compute.efficiency, &Median::value)},
       {"imbalance", cell_of(imbalance_of(row))},
       {"karp_flatt", cell_of(row.compute.karp_flatt)},
       {"amdahl_serial", cell_of(row.compute.amdahl_serial)},
       {"baseline", std::string(row.has_summed_baseline ? "summed compute time" : "one core")},
       {"baseline_seconds", cell_of(row.compute.baseline_seconds)},
       {"compute_share", share_of(row, &RankTimes::compute)},
       {"communication_share", share_of(row, &RankTimes::communication)},
       {"serial_share", share_of(row, &RankTimes::serial)},
       {"idle_share", share_of(row, &RankTimes::idle)},
       {"status", status_of(row)},
       {"runs", static_cast<int>(row.records.size())},
       {"failed", static_cast<int>(row.failures.size())},
       {"pending", row.pending},
       {"oversubscribed", row.is_oversubscribed()},
       {"simulated", study.conditions.is_simulated()},
       {"command", as_typed(row.point->words)},
       {"efficiency_low", cell_of(row.compute.efficiency, &Median::low)},
       {"efficiency_high", cell_of(row.compute.efficiency, &Median::high)}});
  add_median("whole_seconds", row.whole.seconds);
  add_median("whole_speedup", row.whole.speedup);
  add_median("whole_efficiency", row.whole.efficiency);
  cells.insert(cells.end(), {{"whole_karp_flatt", cell_of(row.whole.karp_flatt)},
                             {"whole_amdahl_serial", cell_of(row.whole.amdahl_serial)},
                             {"whole_baseline_seconds", cell_of(row.whole.baseline_seconds)},
                             {"contended", row.is_contended()}});
  if (row.records.empty()) return cells;
  for (const auto& [name, seconds] : row.typical().phases)
    cells.emplace_back("phase_" + name, seconds);
  return cells;
}

Json::Members json_of(const Cells& cells) {
  Json::Members members;
  for (const auto& [name, cell] : cells) {
    members.emplace_back(name, std::visit(
                                   []<class Value>(const Value& value) {
                                     if constexpr (std::same_as<Value, std::monostate>) {
                                       return Json();
                                     } else {
                                       return Json(value);
                                     }
                                   },
                                   cell));
  }
  return members;
}

std::string csv_of(const std::vector<Findings>& report) {
  Words columns;
  std::vector<std::map<std::string, Cell>> lines;
  for (const Findings& findings : report) {
    for (const Row& row : findings.rows) {
      const Cells cells = cells_of(findings, row);
      lines.emplace_back(cells.begin(), cells.end());
      for (const auto& [name, cell] : cells) {
        if (std::ranges::count(columns, name) == 0) columns.push_back(name);
      }
    }
  }
  Words fields;
  for (const std::string& name : columns) {
    const bool is_plain = std::ranges::all_of(
        name, [](char letter) { return letter == '_' || (letter >= 'a' && letter <= 'z'); });
    fields.push_back(name.starts_with("vary_") || !is_plain ? csv_text(name) : name);
  }
  std::string text = fmt::format("{}\n", fmt::join(fields, ","));
  for (auto& line : lines) {
    fields.clear();
    for (const std::string& name : columns) fields.push_back(csv_field(line[name]));
    text += fmt::format("{}\n", fmt::join(fields, ","));
  }
  return text;
}

std::string remarks_on(const Study& study, const Row& row) {
  Words remarks;
  if (study.conditions.is_simulated()) remarks.emplace_back("simulated");
  if (row.is_oversubscribed()) remarks.emplace_back("oversubscribed");
  if (const auto runs = std::ranges::count_if(row.records, &Record::is_contended); runs > 0)
    remarks.push_back(
        fmt::format("SHARED CORES in {} of {}", runs, counted(row.records.size(), "run")));
  if (row.has_summed_baseline) remarks.emplace_back("against summed compute time");
  if (!row.failures.empty()) remarks.push_back(fmt::format("{} FAILED", row.failures.size()));
  if (row.pending > 0) remarks.push_back(fmt::format("{} not run yet", row.pending));
  if (!row.agrees) remarks.emplace_back("RESULTS DIFFER");
  return fmt::format("{}", fmt::join(remarks, ", "));
}

Words terminal_table(const std::vector<Findings>& report) {
  std::vector<Words> lines{{"setting", "whole s", "interval", "speed-up", "efficiency", "interval",
                            "compute s", "speed-up", "imbalance", ""}};
  for (const Findings& findings : report) {
    for (const Row& row : findings.rows) {
      const Scaling& whole = row.whole;
      lines.push_back(
          {findings.named(row.point->description()), value_text("{:#.4g}", whole.seconds),
           interval_text("{:#.3g}", whole.seconds), value_text("{:.2f}", whole.speedup),
           value_text("{:.0f}%", whole.efficiency, 100),
           interval_text("{:.0f}%", whole.efficiency, 100),
           value_text("{:#.4g}", row.compute.seconds), value_text("{:.2f}", row.compute.speedup),
           percent(imbalance_of(row), 1), remarks_on(*findings.study, row)});
    }
  }
  Words table(lines.size());
  for (std::size_t column = 0; column + 1 < lines.front().size(); ++column) {
    std::size_t width = 0;
    for (const Words& line : lines) width = std::max(width, line[column].size());
    for (std::size_t line = 0; line < lines.size(); ++line) {
      table[line] += column == 0 ? fmt::format("{:<{}}", lines[line][column], width)
                                 : fmt::format("  {:>{}}", lines[line][column], width);
    }
  }
  for (std::size_t line = 0; line < lines.size(); ++line) {
    if (!lines[line].back().empty()) table[line] += "  " + lines[line].back();
  }
  return table;
}

}  // namespace tessarun::master::study
