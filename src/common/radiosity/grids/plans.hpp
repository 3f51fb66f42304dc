// False-colour figures, as drawings for a report.
#pragma once

#include <chrono>

#include "common/page/drawing.hpp"
#include "common/radiosity/grids/grid.hpp"

namespace tessarun::radiosity {

/// Bands of colour for a quantity.
struct Legend {
  std::string title;  ///< With the unit.
  /// Where each band starts. The last one has no end.
  std::vector<double> levels;

  [[nodiscard]] static Legend of_percents(std::string title);
  /// In round steps, which grow if the values range widely.
  [[nodiscard]] static Legend fitted(std::string title, std::vector<double> values);
};

/// A grid's cells, in a cut through the model just above them.
class Plan {
 public:
  Plan(const Model& model, const Survey& survey, const SensorGrid& grid, Vector north);

  /// With a value for each of its sensors.
  [[nodiscard]] page::Drawing drawn(const Legend& legend, std::span<const double> values,
                                    double width) const;

 private:
  struct Cut {
    page::Point from;
    page::Point to;
    bool is_glass = false;
  };

  [[nodiscard]] page::Point on_plan(Vector point) const;
  void cut(const std::array<Vector, 3>& corners, double height, bool is_glass);

  // All in metres, with y down the page.
  std::array<Vector, 3> axes_;
  double spacing_;
  std::vector<page::Point> cells_;
  std::vector<Cut> cuts_;
  page::Point low_{HUGE_VAL, HUGE_VAL};
  page::Point high_{-HUGE_VAL, -HUGE_VAL};
  page::Point north_;
};

/// Each day is a column of 24 values, which are NaN where there is none. `days` are their dates.
[[nodiscard]] page::Drawing hour_map(const Legend& legend, std::span<const double> values,
                                     std::span<const std::chrono::month_day> days,
                                     std::pair<int, int> occupied, double width);

}  // namespace tessarun::radiosity
