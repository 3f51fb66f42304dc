#include "master/study/analysis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "common/math/statistics.hpp"
#include "common/system/contract.hpp"
#include "common/text/text.hpp"

namespace tessarun::master::study {
namespace {

bool is_baseline_for(const Row& row, const Row& other) {
  return other.point->layout.cores() == 1 && other.point->family == row.point->family;
}

double summed_seconds(const Record& record) {
  double seconds = 0;
  for (const RankTimes& rank : record.ranks) seconds += rank.compute * rank.threads + rank.serial;
  return seconds;
}

void compare_with_baseline(Row& row, const std::vector<Row>& rows, bool is_weak) {
  const Median time = *row.seconds;
  if (std::ranges::none_of(rows, [&](const Row& other) { return is_baseline_for(row, other); })) {
    std::vector<double> speedups;
    for (const Record& record : row.records)
      speedups.push_back(summed_seconds(record) / record.seconds);
    row.speedup = median_of(speedups);
    row.baseline_seconds = row.speedup->value * time.value;
    row.has_summed_baseline = true;
    return;
  }
  const Row* best = nullptr;
  for (const Row& other : rows) {
    if (is_baseline_for(row, other) && other.seconds &&
        (best == nullptr || other.seconds->value < best->seconds->value))
      best = &other;
  }
  if (best == nullptr) return;
  const Median base = *best->seconds;
  double growth = is_weak ? row.point->layout.cores() : 1;
  if (is_weak && best->typical().work > 0) growth = row.typical().work / best->typical().work;
  row.baseline_seconds = base.value;
  row.speedup = best == &row ? Median{1, 1, 1, 1}
                             : Median{growth * base.value / time.value,
                                      growth * base.low / time.high, growth * base.high / time.low};
}

/// Least squares of the relative error in time, over the points that had a core for each thread.
std::optional<double> fit_amdahl(const std::string& curve, const std::vector<Row>& rows) {
  double products = 0;
  double squares = 0;
  for (const Row& row : rows) {
    if (row.curve != curve || !row.karp_flatt || row.is_oversubscribed()) continue;
    const double slope = row.speedup->value * (1 - 1.0 / row.point->layout.cores());
    products += slope * slope * *row.karp_flatt;
    squares += slope * slope;
  }
  return squares > 0 ? std::optional(std::clamp(products / squares, 0.0, 1.0)) : std::nullopt;
}

template <class Count>
bool varies(const Study& study, Count count) {
  std::set<int> counts;
  for (const Point& point : study.points) {
    if (point.layout.cores() > 1) counts.insert(count(point.layout));
  }
  return counts.size() > 1;
}

/// Along a curve, only one of the counts grows.
void name_curves(const Study& study, std::vector<Row>& rows) {
  const bool by_threads =
      varies(study, std::mem_fn(&Layout::ranks)) && varies(study, std::mem_fn(&Layout::threads));
  const bool by_packing = std::ranges::any_of(study.points, [&](const Point& one) {
    return std::ranges::any_of(study.points, [&](const Point& other) {
      return one.layout.ranks == other.layout.ranks &&
             one.layout.ranks_per_node != other.layout.ranks_per_node;
    });
  });
  for (Row& row : rows) {
    const auto add = [&row](const std::string& part) {
      row.curve += (row.curve.empty() ? "" : ", ") + part;
    };
    add(row.point->values_text());
    if (by_threads) add(counted(row.point->layout.threads, "thread") + " a rank");
    if (by_packing) add(counted(row.point->layout.ranks_per_node, "rank") + " a node");
  }
}

void compare_results(std::vector<Row>& rows) {
  std::map<std::string, std::set<std::string_view>> results;
  for (const Row& row : rows) {
    for (const Record& record : row.records) results[row.point->problem].insert(record.result);
  }
  for (Row& row : rows) row.agrees = row.records.empty() || results[row.point->problem].size() == 1;
}

}  // namespace

Median median_of(std::vector<double> values) {
  TESSARUN_EXPECTS(!values.empty());
  std::ranges::sort(values);
  const auto count = static_cast<double>(values.size());
  // The number of values below the true median is binomial.
  double chance = std::exp2(-count);
  double tail = chance;
  std::size_t skipped = 0;
  while (true) {
    chance *= (count - static_cast<double>(skipped)) / static_cast<double>(skipped + 1);
    if (2 * (tail + chance) > 0.05) break;
    tail += chance;
    ++skipped;
  }
  return {quantile_of(values, 0.5), values[skipped], values[values.size() - 1 - skipped],
          1 - 2 * tail};
}

bool Row::is_oversubscribed() const {
  return std::ranges::any_of(records, &Record::is_oversubscribed);
}

const Record& Row::typical() const { return records[(records.size() - 1) / 2]; }

std::optional<double> Row::efficiency() const {
  return speedup ? std::optional(speedup->value / point->layout.cores()) : std::nullopt;
}

void analyse(const Study& study, std::vector<Row>& rows) {
  name_curves(study, rows);
  if (study.compares_results) compare_results(rows);
  for (Row& row : rows) {
    std::ranges::sort(row.records, {}, &Record::seconds);
    std::vector<double> times;
    for (const Record& record : row.records) times.push_back(record.seconds);
    if (!times.empty()) row.seconds = median_of(times);
  }
  for (Row& row : rows) {
    if (row.seconds) compare_with_baseline(row, rows, study.is_weak);
    const double cores = row.point->layout.cores();
    if (row.speedup && row.speedup->value > 0 && cores > 1 && !study.is_weak)
      row.karp_flatt = (1 / row.speedup->value - 1 / cores) / (1 - 1 / cores);
  }
  for (Row& row : rows)
    row.amdahl_serial = row.seconds ? fit_amdahl(row.curve, rows) : std::nullopt;
}

}  // namespace tessarun::master::study
