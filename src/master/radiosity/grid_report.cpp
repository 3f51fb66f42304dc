#include "master/radiosity/grid_report.hpp"

#include "common/radiosity/grids/plans.hpp"
#include "common/text/text.hpp"
#include "master/radiosity/plan_report.hpp"

namespace tessarun::master {

void report_grids(const RadiosityOptions& options, const radiosity::Model& model,
                  const radiosity::Survey& survey, const GridReadings& readings,
                  const std::string& light, Outcome& outcome) {
  const Subject& subject = options.subject;
  const bool is_factor = readings.overcast_lux > 0;
  const std::string unit = is_factor ? "%" : " lux";
  const std::string quantity = is_factor ? "Daylight factor" : "Illuminance";
  const double threshold = options.threshold > 0 ? options.threshold : (is_factor ? 2 : 300);
  const scene::Vector north =
      scene::Compass::of(subject.lighting.up, options.sky.north_degrees()).north;
  PlanReport report{quantity, subject.facts()};
  report.facts.insert(report.facts.begin() + 1, {"Light", light});
  report.notes.emplace_back(PlanReport::note_on_plans);
  std::vector<Json> grids;
  for (const radiosity::SensorGrid& grid : survey.grids) {
    std::vector<double> values;
    for (const double lux : std::span(readings.lux).subspan(grid.first, grid.count))
      values.push_back(is_factor ? 100 * lux / readings.overcast_lux : lux);
    const Spread spread(values);
    const double share = static_cast<double>(std::ranges::count_if(
                             values, [=](double value) { return value >= threshold; })) /
                         static_cast<double>(grid.count);
    Json::Members members = spread.members();
    members.insert(members.begin(), {{"name", grid.name},
                                     {"first_sensor", grid.first},
                                     {"sensors", grid.count},
                                     {"quantity", is_factor ? "daylight_factor" : "lux"}});
    members.insert(members.end(), {{"threshold", threshold}, {"share_over_threshold", share}});
    grids.push_back(Json::object(members));

    Outcome::Lines figures = spread.lines(unit);
    outcome.summary.emplace_back(
        "grid",
        fmt::format("{}: {} mean {}, median {}, minimum {}, uniformity {}; {} at {}{} or more",
                    printable(grid.name), lower_case(quantity), figures[0].second,
                    figures[1].second, figures[2].second, figures[4].second, percent_text(share),
                    threshold, unit));
    if (subject.reports.empty()) continue;
    figures.insert(figures.end(),
                   {{fmt::format("Share at {}{} or more", threshold, unit), percent_text(share)},
                    {"Sensors", std::to_string(grid.count)}});
    const auto legend = radiosity::Legend::fitted(quantity + (is_factor ? ", %" : ", lux"), values);
    report.sections.push_back(
        {grid.name, figures,
         radiosity::Plan(model, survey, grid, north).drawn(legend, values, PlanReport::width)});
  }
  outcome.result.emplace_back("grids", Json::array(grids));
  for (const std::filesystem::path& path : subject.reports)
    outcome.write_output("report", path, [&] { report.write(path); });
}

}  // namespace tessarun::master
