#pragma once

#include "common/radiosity/annual/year.hpp"
#include "master/radiosity/subject.hpp"

namespace tessarun::master {

/// As in IES LM-83: a sensor counts for sDA from this autonomy, and for ASE above these hours of
/// sun.
struct AreaCriteria {
  double least_autonomy = 0.5;
  std::uint32_t most_sun_hours = 250;
};

/// A finished year in each of its forms.
struct YearReport {
  const Subject& subject;
  const radiosity::Model& model;
  const radiosity::Survey& survey;
  const daylight::Weather& weather;
  const radiosity::Year& year;
  const radiosity::YearFindings& findings;  ///< With the sensors in their order.
  radiosity::Occupancy occupancy;
  AreaCriteria criteria;
  double ground = 0;

  /// The result, the summary, the sensors' table and the reports.
  void add_to(Outcome& outcome) const;
  /// Throws std::system_error.
  void write_hours(const std::filesystem::path& path) const;
};

}  // namespace tessarun::master
