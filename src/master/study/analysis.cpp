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

struct Measure {
  double Record::*seconds;
  Scaling Row::*scaling;
};

/// What one core would take, if the threads' work were all that it did.
double summed_seconds(const Record& record, Measure measure) {
  double seconds = record.*measure.seconds - record.seconds;
  for (const RankTimes& rank : record.ranks) seconds += rank.compute * rank.threads + rank.serial;
  return seconds;
}

void compare_with_baseline(Row& row, const std::vector<Row>& rows, Measure measure, bool is_weak) {
  Scaling& own = row.*measure.scaling;
  const Median time = own.seconds.value();
  if (std::ranges::none_of(rows, [&](const Row& other) { return is_baseline_for(row, other); })) {
    std::vector<double> speedups;
    for (const Record& record : row.records)
      speedups.push_back(summed_seconds(record, measure) / record.*measure.seconds);
    own.speedup = median_of(speedups);
    own.baseline_seconds = own.speedup->value * time.value;
    row.has_summed_baseline = true;
    return;
  }
  const Row* best = nullptr;
  Median base;
  for (const Row& other : rows) {
    const std::optional<Median>& seconds = (other.*measure.scaling).seconds;
    if (!is_baseline_for(row, other) || !seconds ||
        (best != nullptr && seconds->value >= base.value))
      continue;
    best = &other;
    base = *seconds;
  }
  if (best == nullptr) return;
  double growth = is_weak ? row.point->layout.cores() : 1;
  if (is_weak && best->typical().work > 0) growth = row.typical().work / best->typical().work;
  row.has_contended_baseline |= best->is_contended();
  own.baseline_seconds = base.value;
  own.speedup = best == &row ? Median{1, 1, 1, 1}
                             : Median{growth * base.value / time.value,
                                      growth * base.low / time.high, growth * base.high / time.low};
}

/// Least squares of the relative error in time, over the points that had their cores to themselves.
std::optional<double> fit_amdahl(const std::string& curve, const std::vector<Row>& rows,
                                 Measure measure) {
  double products = 0;
  double squares = 0;
  for (const Row& row : rows) {
    const Scaling& own = row.*measure.scaling;
    if (row.curve != curve || !own.karp_flatt || !own.speedup || row.is_oversubscribed() ||
        row.is_contended() || row.has_contended_baseline)
      continue;
    const double slope = own.speedup->value * (1 - 1.0 / row.point->layout.cores());
    products += slope * slope * *own.karp_flatt;
    squares += slope * slope;
  }
  return squares > 0 ? std::optional(std::clamp(products / squares, 0.0, 1.0)) : std::nullopt;
}

void scale(const Study& study, std::vector<Row>& rows, Measure measure) {
  for (Row& row : rows) {
    std::vector<double> times;
    for (const Record& record : row.records) times.push_back(record.*measure.seconds);
    if (!times.empty()) (row.*measure.scaling).seconds = median_of(times);
  }
  for (Row& row : rows) {
    Scaling& own = row.*measure.scaling;
    if (own.seconds) compare_with_baseline(row, rows, measure, study.is_weak);
    if (!own.speedup) continue;
    const auto [value, low, high, confidence] = *own.speedup;
    const double cores = row.point->layout.cores();
    own.efficiency = {value / cores, low / cores, high / cores, confidence};
    if (value > 0 && cores > 1 && !study.is_weak)
      own.karp_flatt = (1 / value - 1 / cores) / (1 - 1 / cores);
  }
  for (Row& row : rows) {
    if (!row.records.empty())
      (row.*measure.scaling).amdahl_serial = fit_amdahl(row.curve, rows, measure);
  }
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

void analyse(const Study& study, std::vector<Row>& rows) {
  name_curves(study, rows);
  if (study.compares_results) compare_results(rows);
  for (Row& row : rows) std::ranges::sort(row.records, {}, &Record::whole_seconds);
  scale(study, rows, {&Record::whole_seconds, &Row::whole});
  scale(study, rows, {&Record::seconds, &Row::compute});
}

}  // namespace tessarun::master::study
