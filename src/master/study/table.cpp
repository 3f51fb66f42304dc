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

}  // namespace

Cells cells_of(const Study& study, const Row& row) {
  const Layout& layout = row.point->layout;
  Cells cells{{"ranks", layout.ranks},
              {"threads", layout.threads},
              {"nodes", row.records.empty() ? Cell() : Cell(row.typical().hosts)},
              {"cores", layout.cores()}};
  std::ranges::move(varied_cells(study, *row.point), std::back_inserter(cells));
  cells.insert(
      cells.end(),
      {{"seconds", cell_of(row.seconds, &Median::value)},
       {"seconds_low", cell_of(row.seconds, &Median::low)},
       {"seconds_high", cell_of(row.seconds, &Median::high)},
       {"confidence", cell_of(row.seconds, &Median::confidence)},
       {"speedup", cell_of(row.speedup, &Median::value)},
       {"speedup_low", cell_of(row.speedup, &Median::low)},
       {"speedup_high", cell_of(row.speedup, &Median::high)},
       {"efficiency", cell_of(row.efficiency())},
       {"imbalance", cell_of(imbalance_of(row))},
       {"karp_flatt", cell_of(row.karp_flatt)},
       {"amdahl_serial", cell_of(row.amdahl_serial)},
       {"baseline", std::string(row.has_summed_baseline ? "summed compute time" : "one core")},
       {"baseline_seconds", cell_of(row.baseline_seconds)},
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
       {"command", as_typed(row.point->words)}});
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

std::string csv_of(const Study& study, const std::vector<Row>& rows) {
  Words fields;
  for (const auto& [name, cell] : cells_of(study, rows.front()))
    fields.push_back(name.starts_with("vary_") ? csv_text(name) : name);
  std::string text = fmt::format("{}\n", fmt::join(fields, ","));
  for (const Row& row : rows) {
    fields.clear();
    for (const auto& [name, cell] : cells_of(study, row)) fields.push_back(csv_field(cell));
    text += fmt::format("{}\n", fmt::join(fields, ","));
  }
  return text;
}

std::string remarks_on(const Study& study, const Row& row) {
  Words remarks;
  if (study.conditions.is_simulated()) remarks.emplace_back("simulated");
  if (row.is_oversubscribed()) remarks.emplace_back("oversubscribed");
  if (row.has_summed_baseline) remarks.emplace_back("against summed compute time");
  if (!row.failures.empty()) remarks.push_back(fmt::format("{} FAILED", row.failures.size()));
  if (row.pending > 0) remarks.push_back(fmt::format("{} not run yet", row.pending));
  if (!row.agrees) remarks.emplace_back("RESULTS DIFFER");
  return fmt::format("{}", fmt::join(remarks, ", "));
}

Words terminal_table(const Study& study, const std::vector<Row>& rows) {
  std::vector<Words> lines{
      {"setting", "seconds", "interval", "speed-up", "efficiency", "imbalance", "Karp-Flatt", ""}};
  for (const Row& row : rows) {
    lines.push_back({row.point->description(),
                     row.seconds ? fmt::format("{:#.4g}", row.seconds->value) : "-",
                     row.records.size() > 1
                         ? fmt::format("{:#.3g} to {:#.3g}", row.seconds->low, row.seconds->high)
                         : "-",
                     row.speedup ? fmt::format("{:.2f}", row.speedup->value) : "-",
                     percent(row.efficiency(), 0), percent(imbalance_of(row), 1),
                     percent(row.karp_flatt, 2), remarks_on(study, row)});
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
