#pragma once

#include <optional>

#include "master/study/record.hpp"
#include "master/study/study.hpp"

namespace tessarun::master::study {

/// A median, and the interval of ordered values that holds the true one with this confidence,
/// whatever their distribution. It is the narrowest of 95% or more, or else the whole range.
struct Median {
  double value = 0;
  double low = 0;
  double high = 0;
  double confidence = 0;
};

/// Requires a value.
[[nodiscard]] Median median_of(std::vector<double> values);

/// What is known of one point.
struct Row {
  const Point* point = nullptr;
  std::vector<Record> records;
  Words failures;
  int pending = 0;

  // The rest is analyse()'s. All of it is lacking in a row without records.
  std::optional<Median> seconds{};
  std::optional<Median> speedup{};
  std::optional<double> baseline_seconds{};
  bool has_summed_baseline = false;
  std::optional<double> karp_flatt{};
  std::optional<double> amdahl_serial{};  ///< Fitted to its whole curve.
  bool agrees = true;                     ///< With all other results for its problem.
  std::string curve{};                    ///< Equal for the rows that one line joins.

  [[nodiscard]] bool is_oversubscribed() const;
  /// The run whose time is the median, or just below it. Requires a record.
  [[nodiscard]] const Record& typical() const;
  [[nodiscard]] std::optional<double> efficiency() const;
};

void analyse(const Study& study, std::vector<Row>& rows);

}  // namespace tessarun::master::study
