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

/// How one of a point's times scales.
struct Scaling {
  std::optional<Median> seconds{};
  std::optional<Median> speedup{};
  std::optional<Median> efficiency{};
  std::optional<double> baseline_seconds{};
  std::optional<double> karp_flatt{};
  std::optional<double> amdahl_serial{};  ///< Fitted to its whole curve.
};

/// What is known of one point.
struct Row {
  const Point* point = nullptr;
  std::vector<Record> records;
  Words failures;
  int pending = 0;

  // The rest is analyse()'s. All of it is lacking in a row without records.
  Scaling whole{};
  Scaling compute{};
  bool has_summed_baseline = false;
  bool has_contended_baseline = false;
  bool agrees = true;   ///< With all other results for its problem.
  std::string curve{};  ///< Equal for the rows that one line joins.

  [[nodiscard]] bool is_oversubscribed() const;
  /// Whether its median run is.
  [[nodiscard]] bool is_contended() const { return !records.empty() && typical().is_contended; }
  /// The run whose whole time is the median, or just below it. Requires a record.
  [[nodiscard]] const Record& typical() const;
};

void analyse(const Study& study, std::vector<Row>& rows);

/// One of the studies in a report.
struct Findings {
  std::string name;  ///< Empty if it is the only one.
  std::filesystem::path folder;
  const Study* study = nullptr;
  std::vector<Row> rows;

  /// `text`, after what tells this study from the others.
  [[nodiscard]] std::string named(const std::string& text) const {
    if (name.empty()) return text;
    return name + (study->conditions.is_simulated() ? " (simulated)" : "") +
           (text.empty() ? "" : ": " + text);
  }
};

}  // namespace tessarun::master::study
