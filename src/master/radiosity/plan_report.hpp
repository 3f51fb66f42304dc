#pragma once

#include "common/page/drawing.hpp"
#include "master/app/driver.hpp"

namespace tessarun::master {

/// Plans and figures for a client, as one offline page or one picture.
struct PlanReport {
  static constexpr double width = 960;
  static constexpr std::string_view note_on_plans =
      "Plans are cut 0.5 m above the sensors, with glass in blue. White places have no sensor, "
      "such as those in or beside walls and furniture. Surfaces reflect diffusely, and nothing is "
      "allowed for dirt or ageing.";

  struct Section {
    std::string name;
    Outcome::Lines figures;
    page::Drawing drawing;  ///< Of the report's width.
  };

  std::string title;
  Outcome::Lines facts;
  std::vector<Section> sections{};
  std::vector<std::string> notes{};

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
