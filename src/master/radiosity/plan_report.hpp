#pragma once

#include "common/page/drawing.hpp"
#include "master/app/driver.hpp"

namespace tessarun::master {

/// Plans and figures for a client, as one offline page or one picture.
struct PlanReport {
  static constexpr double width = 960;

  struct Section {
    std::string name;
    Outcome::Lines figures;
    page::Drawing drawing;  ///< Of the report's width.
  };

  std::string title;
  Outcome::Lines facts;
  std::vector<Section> sections{};
  std::vector<std::string> notes{};  ///< Each fits a line.

  /// A picture for a name that ends in .png, and otherwise a page. Throws std::system_error.
  void write(const std::filesystem::path& path) const;
};

/// The mean, median, minimum, maximum and uniformity of a grid's values.
struct Spread {
  explicit Spread(const std::vector<double>& values);

  [[nodiscard]] Json::Members members() const;
  [[nodiscard]] Outcome::Lines lines(const std::string& unit) const;

  double mean;
  double median;
  double minimum;
  double maximum;
  double uniformity;  ///< The minimum over the mean.
};

/// "31.2%".
[[nodiscard]] std::string percent_text(double share);

}  // namespace tessarun::master
