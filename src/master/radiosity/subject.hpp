#pragma once

#include "common/radiosity/grids/grid.hpp"
#include "common/scene/finishes.hpp"
#include "master/app/driver.hpp"
#include "master/resume/identity.hpp"

namespace tessarun::master {

/// The model and its sensors, from the flags that both radiosity commands take.
class Subject {
 public:
  std::filesystem::path scene_file;
  scene::Unit unit;
  radiosity::LightingOptions lighting;
  std::filesystem::path sensors_csv;
  std::vector<std::filesystem::path> reports;

  /// `report_names` are those of the flag for the reports.
  [[nodiscard]] Options declare(const std::string& report_names);

  // These throw InputError, and are called in this order.
  /// Reads the scene, in its unit and with its finishes, and the file of sensors.
  [[nodiscard]] scene::Scene read(const Job& job);
  [[nodiscard]] radiosity::Model model_of(scene::Scene scene, const Job& job) const;
  [[nodiscard]] radiosity::Survey survey_of(const radiosity::Model& model) const;

  [[nodiscard]] bool has_sensors() const { return !sensor_file_.empty() || !floors_.empty(); }
  [[nodiscard]] const std::vector<radiosity::Sensor>& listed_sensors() const { return listed_; }
  /// After read().
  [[nodiscard]] Identity identity() const;
  /// For a report.
  [[nodiscard]] Outcome::Lines facts() const;

 private:
  std::filesystem::path sensor_file_;
  std::vector<std::string> floors_;
  radiosity::GridSpec grid_;
  scene::Finishes finishes_;

  std::vector<std::filesystem::path> side_files_;
  std::vector<radiosity::Sensor> listed_;
};

}  // namespace tessarun::master
