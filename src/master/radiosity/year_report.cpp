#include "master/radiosity/year_report.hpp"

#include "common/io/files.hpp"
#include "common/math/statistics.hpp"
#include "common/radiosity/grids/plans.hpp"
#include "common/scene/vector_json.hpp"
#include "common/text/text.hpp"
#include "master/radiosity/plan_report.hpp"

namespace tessarun::master {
namespace {

using radiosity::Legend;
using radiosity::SensorYear;

double occupied_hours(const radiosity::Year& year) {
  return static_cast<double>(
      std::ranges::count(year.hours, 1U, &radiosity::Year::Hour::is_occupied));
}

/// By sensor.
struct Columns {
  std::vector<double> mean_lux;
  std::vector<double> autonomy;
  std::vector<double> useful;
  std::vector<double> sun_hours;
  double sda = 0;
  double ase = 0;

  Columns(const YearReport& report, std::size_t first, std::size_t count) {
    const double hours = occupied_hours(report.year);
    for (const SensorYear& sensor : std::span(report.findings.sensors).subspan(first, count)) {
      mean_lux.push_back(sensor.mean_lux);
      autonomy.push_back(sensor.autonomous_hours / hours);
      useful.push_back((hours - sensor.dim_hours - sensor.bright_hours) / hours);
      sun_hours.push_back(sensor.sun_hours);
      sda += autonomy.back() >= report.criteria.least_autonomy ? 1 : 0;
      ase += sensor.sun_hours > report.criteria.most_sun_hours ? 1 : 0;
    }
    sda /= static_cast<double>(count);
    ase /= static_cast<double>(count);
  }
};

void list_sensors(const YearReport& report, const Columns& all, Outcome& outcome) {
  const double hours = occupied_hours(report.year);
  std::vector<Json> sensors;
  std::string csv =
      "x,y,z,nx,ny,nz,grid,mean_lux,relative_error,autonomy,udi,udi_below,udi_above,sun_hours\n";
  for (const radiosity::SensorGrid& grid : report.survey.grids) {
    for (std::size_t index = grid.first; index < grid.first + grid.count; ++index) {
      const auto& [at, normal] = report.survey.sensors[index];
      const SensorYear& found = report.findings.sensors[index];
      sensors.push_back(Json::object({{"position", json_of(at)},
                                      {"normal", json_of(normal)},
                                      {"mean_lux", all.mean_lux[index]},
                                      {"relative_error", static_cast<double>(found.relative_error)},
                                      {"autonomy", all.autonomy[index]},
                                      {"udi", all.useful[index]},
                                      {"udi_below", found.dim_hours / hours},
                                      {"udi_above", found.bright_hours / hours},
                                      {"sun_hours", found.sun_hours}}));
      csv +=
          fmt::format("{},{},{},{:.6},{:.6},{:.6},{},{:.6},{:.2},{:.5},{:.5},{:.5},{:.5},{}\n",
                      at.x, at.y, at.z, normal.x, normal.y, normal.z, csv_text(grid.name),
                      found.mean_lux, found.relative_error, all.autonomy[index], all.useful[index],
                      found.dim_hours / hours, found.bright_hours / hours, found.sun_hours);
    }
  }
  outcome.result.emplace_back("sensors", Json::array(sensors));
  outcome.write_output("sensors", report.subject.sensors_csv,
                       [&] { write_file(report.subject.sensors_csv, csv); });
}

page::Drawing map_of(const YearReport& report, std::uint32_t grid) {
  std::vector<double> means(report.weather.hours.size(), NAN);
  for (std::size_t index = 0; const std::uint64_t sum : report.findings.grid_sums.at(grid)) {
    means[report.year.hours.at(index++).index] =
        static_cast<double>(sum) * radiosity::YearFindings::lux_unit /
        static_cast<double>(report.survey.grids[grid].count);
  }
  std::vector<std::chrono::month_day> days;
  for (std::size_t hour = 0; hour < means.size(); hour += 24)
    days.push_back(report.weather.hours[hour].middle.day);
  return hour_map(
      Legend::fitted(
          "The grid's mean illuminance in each hour, lux. The occupied hours lie between the lines",
          means),
      means, days, {report.occupancy.first_hour, report.occupancy.end_hour}, PlanReport::width);
}

PlanReport::Section section_of(const YearReport& report, std::uint32_t number, Columns columns) {
  const radiosity::SensorGrid& grid = report.survey.grids[number];
  const radiosity::Thresholds& lux = report.year.thresholds;
  Outcome::Lines figures{
      {fmt::format("sDA {} lux / {:g}%", lux.autonomy, 100 * report.criteria.least_autonomy),
       percent_text(columns.sda)},
      {fmt::format("ASE {} lux / {} h", lux.direct_sun, report.criteria.most_sun_hours),
       percent_text(columns.ase)},
      {"Mean daylight autonomy", percent_text(mean_of(columns.autonomy))},
      {"Mean useful daylight", percent_text(mean_of(columns.useful))}};
  Outcome::Lines spread = Spread(columns.mean_lux).lines(" lux");
  spread.erase(spread.begin() + 3);
  for (auto& [label, text] : std::span(spread).first(3)) label += " of the sensors' means";
  figures.insert(figures.end(), spread.begin(), spread.end());

  for (double& share : columns.autonomy) share *= 100;
  for (double& share : columns.useful) share *= 100;
  const radiosity::Plan plan(report.model, report.survey, grid, report.year.compass.north);
  page::Drawing drawing{PlanReport::width, 0};
  const auto add_pair = [&](const page::Drawing& left, const page::Drawing& right) {
    const double top = drawing.height;
    drawing.place(left, {0, top});
    drawing.place(right, {left.width, top});
  };
  constexpr double half = PlanReport::width / 2;
  add_pair(plan.drawn(Legend::of_percents(
                          fmt::format("Daylight autonomy at {} lux, % of hours", lux.autonomy)),
                      columns.autonomy, half),
           plan.drawn(Legend::of_percents(fmt::format("Useful daylight, {} to {} lux, % of hours",
                                                      lux.least_useful, lux.most_useful)),
                      columns.useful, half));
  add_pair(
      plan.drawn(Legend::fitted("Mean illuminance, lux", columns.mean_lux), columns.mean_lux, half),
      plan.drawn({fmt::format("Direct sun of {} lux or more, hours a year", lux.direct_sun),
                  {0, 1, 50, 100, 150, 200, 250, 500, 750, 1000}},
                 columns.sun_hours, half));
  drawing.place(map_of(report, number), {0, drawing.height});
  return {fmt::format("{}: {}", grid.name, counted(grid.count, "sensor")), figures,
          std::move(drawing)};
}

PlanReport blank_report(const YearReport& report) {
  const daylight::Place& place = report.weather.place;
  PlanReport blank{"A year of daylight", report.subject.facts()};
  blank.facts.insert(
      blank.facts.begin() + 1,
      {{"Weather",
        fmt::format("{}, at {:g}° {} and {:g}° {}; ground reflectance {}", report.weather.name,
                    std::abs(place.latitude), place.latitude < 0 ? 'S' : 'N',
                    std::abs(place.longitude), place.longitude < 0 ? 'W' : 'E', report.ground)},
       {"Occupied", fmt::format("{}:00 to {}:00 standard time, every day: {} hours",
                                report.occupancy.first_hour, report.occupancy.end_hour,
                                occupied_hours(report.year))},
       {"Shading",
        "No blinds operate, so sDA is higher than IES LM-83 would give for a sunlit room"}});
  blank.notes = {
      "sDA is the share of the sensors that have the illuminance for that part of the occupied "
      "hours. ASE is the share that have "
      "direct sun of that strength for more than those hours. Each hour has the Perez all-weather "
      "sky.",
      std::string(PlanReport::note_on_plans)};
  return blank;
}

}  // namespace

void YearReport::add_to(Outcome& outcome) const {
  const Columns all(*this, 0, survey.sensors.size());
  outcome.result = {
      {"sda", all.sda}, {"ase", all.ase}, {"occupied_hours", std::lround(occupied_hours(year))}};
  outcome.summary.emplace_back(
      "weather", fmt::format("{}; {} occupied hours, in which no blinds operate", weather.name,
                             occupied_hours(year)));
  PlanReport report = blank_report(*this);
  std::vector<Json> grids;
  for (const radiosity::SensorGrid& grid : survey.grids) {
    const Columns columns(*this, grid.first, grid.count);
    if (!subject.reports.empty())
      report.sections.push_back(
          section_of(*this, static_cast<std::uint32_t>(grids.size()), columns));
    Json::Members members = Spread(columns.mean_lux).members();
    members.insert(members.begin(), {{"name", grid.name},
                                     {"first_sensor", grid.first},
                                     {"sensors", grid.count},
                                     {"sda", columns.sda},
                                     {"ase", columns.ase},
                                     {"autonomy", mean_of(columns.autonomy)},
                                     {"udi", mean_of(columns.useful)}});
    grids.push_back(Json::object(members));
    outcome.summary.emplace_back(
        "grid", fmt::format("{}: sDA {}, ASE {}, useful daylight {}, mean {:.0f} lux, from {}",
                            printable(grid.name), percent_text(columns.sda),
                            percent_text(columns.ase), percent_text(mean_of(columns.useful)),
                            mean_of(columns.mean_lux), counted(grid.count, "sensor")));
  }
  outcome.result.emplace_back("grids", Json::array(grids));
  list_sensors(*this, all, outcome);
  for (const std::filesystem::path& path : subject.reports)
    outcome.write_output("report", path, [&] { report.write(path); });
}

void YearReport::write_hours(const std::filesystem::path& path) const {
  OutputFile file(path);
  std::string line = "month,day,hour,occupied";
  for (std::size_t sensor = 1; sensor <= survey.sensors.size(); ++sensor)
    line += fmt::format(",sensor_{}", sensor);
  file.write(line + "\n");
  std::size_t next = 0;
  for (std::size_t index = 0; index < weather.hours.size(); ++index) {
    const daylight::WeatherHour& hour = weather.hours[index];
    const bool is_computed = next < year.hours.size() && year.hours[next].index == index;
    line = fmt::format("{},{},{},{}", static_cast<unsigned>(hour.middle.day.month()),
                       static_cast<unsigned>(hour.middle.day.day()), hour.middle.hours,
                       is_computed ? year.hours[next].is_occupied : 0);
    for (const SensorYear& sensor : findings.sensors) {
      line += is_computed || hour.is_missing ? "," : ",0";
      if (is_computed) fmt::format_to(std::back_inserter(line), "{:.1f}", sensor.lux.at(next));
    }
    file.write(line + "\n");
    next += is_computed ? 1 : 0;
  }
  file.commit();
}

}  // namespace tessarun::master
