#include "master/render/comparison_page.hpp"

#include "common/page/form.hpp"
#include "embedded/comparison_html.hpp"
#include "embedded/comparison_js.hpp"

namespace tessarun::master {
namespace {

Json json_of(const render::Replay& replay, bool in_detail) {
  Json::Members members{{"name", replay.method}, {"mean", replay.mean()}, {"p99", replay.p99()}};
  if (!in_detail) return Json::object(members);
  std::vector<Json> regions;
  for (const auto [x, y, width, height] : replay.pictured_regions)
    regions.push_back(Json::array({x, y, width, height}));
  members.insert(members.end(), {{"planning", replay.planning}, {"flags", replay.flags}});
  members.emplace_back("regions", Json::array(regions));
  members.emplace_back("imbalances",
                       Json::array({replay.imbalances.begin(), replay.imbalances.end()}));
  return Json::object(members);
}

}  // namespace

void write_comparison_page(const std::filesystem::path& path, const render::Recording& recording,
                           const Comparison& comparison) {
  std::vector<Json> columns;
  for (const auto& [workers, replays] : comparison.by_workers) {
    std::vector<Json> methods;
    for (const render::Replay& replay : replays)
      methods.push_back(json_of(replay, workers == comparison.workers));
    columns.push_back(Json::object({{"workers", workers}, {"methods", Json::array(methods)}}));
  }
  const render::CostMap costs =
      render::CostMap{recording.tiles, recording.frames[recording.picture_frame].seconds}
          .gathered_into(recording.tiles.coarse());
  std::vector<Json> nanoseconds;
  for (const float log_density : costs.log_densities())
    nanoseconds.emplace_back(std::round(1e10 * std::exp(log_density)) / 10);
  const Json data = Json::object({{"title", recording.title},
                                  {"workers", comparison.workers},
                                  {"latency", comparison.latency_microseconds},
                                  {"columns", Json::array(columns)},
                                  {"width", costs.grid.width},
                                  {"height", costs.grid.height},
                                  {"side", costs.grid.side},
                                  {"nanoseconds", Json::array(nanoseconds)},
                                  {"frame", recording.picture_frame},
                                  {"picture", page::base64_of(recording.picture)}});
  page::write_filled(path, embedded::comparison_html,
                     {{"style", page::report_style()},
                      {"charts", page::chart_library()},
                      {"data", page::script_text(data)},
                      {"script", embedded::comparison_js}});
}

}  // namespace tessarun::master
