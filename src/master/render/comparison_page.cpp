#include "master/render/comparison_page.hpp"

#include <set>

#include "common/page/form.hpp"
#include "embedded/comparison_html.hpp"
#include "embedded/comparison_js.hpp"

namespace tessarun::master {
namespace {

// The frames whose regions and costs the page holds are limited to about a megabyte or two.
constexpr std::size_t most_frames = 240;
constexpr std::size_t most_regions = 8000;

/// Evenly picked ones, the pictured one, and the worst of each method.
std::set<std::size_t> frames_to_show(const render::Recording& recording,
                                     const Comparison& comparison) {
  const std::size_t room =
      std::clamp<std::size_t>(most_regions / comparison.workers, 1, most_frames);
  std::set<std::size_t> frames{static_cast<std::size_t>(recording.picture_frame)};
  for (std::size_t frame = 0; frame < recording.frames.size();
       frame += (recording.frames.size() + room - 1) / room)
    frames.insert(frame);
  for (const render::Replay& replay : comparison.by_workers.at(comparison.workers))
    frames.insert(std::ranges::max_element(replay.imbalances) - replay.imbalances.begin());
  return frames;
}

/// The frames into which the camera moves or turns many times further than into those around them.
Json cuts_of(const render::Recording& recording) {
  constexpr double jump = 4;
  const auto view = [&](std::size_t frame) {
    const render::Lens& lens = recording.frames[frame].lens;
    return std::array{lens.eye, lens.top_left};
  };
  const std::size_t frames = recording.frames.size();
  const auto step = [&](std::size_t frame, int part) -> double {
    return frame == 0 || frame == frames ? 0 : length(view(frame)[part] - view(frame - 1)[part]);
  };
  std::vector<Json> cuts;
  for (std::size_t frame = 1; frame < frames && frames > 2; ++frame) {
    const auto jumps = [&](int part) {
      return step(frame, part) >
             jump * std::max(step(frame - 1, part), step(frame + 1, part)) + 1e-4;
    };
    if (jumps(0) || jumps(1)) cuts.emplace_back(frame);
  }
  return Json::array(cuts);
}

Json nanoseconds_of(const render::Recording& recording, std::size_t frame) {
  const render::CostMap costs =
      render::CostMap{recording.tiles, recording.frames[frame].seconds}.gathered_into(
          recording.tiles.coarse());
  std::vector<Json> nanoseconds;
  for (const float log_density : costs.log_densities())
    nanoseconds.emplace_back(std::round(1e10 * std::exp(log_density)) / 10);
  return Json::array(nanoseconds);
}

/// With the regions of `frames`, if there are any of those.
Json json_of(const render::Replay& replay, const std::set<std::size_t>& frames) {
  Json::Members members{{"name", replay.method}, {"mean", replay.mean()}, {"p99", replay.p99()}};
  if (frames.empty()) return Json::object(members);
  Json::Members regions;
  for (const std::size_t frame : frames) {
    if (frame >= replay.regions.size()) break;
    std::vector<Json> parts;
    for (const auto& [rect, load] : replay.regions[frame])
      parts.push_back(
          Json::array({rect.x, rect.y, rect.width, rect.height, std::lround(100 * load)}));
    regions.emplace_back(std::to_string(frame), Json::array(parts));
  }
  members.insert(
      members.end(),
      {{"planning", replay.planning},
       {"flags", replay.flags},
       {"regions", Json::object(regions)},
       {"imbalances", Json::array({replay.imbalances.begin(), replay.imbalances.end()})}});
  return Json::object(members);
}

}  // namespace

void write_comparison_page(const std::filesystem::path& path, const render::Recording& recording,
                           const Comparison& comparison) {
  const std::set<std::size_t> frames = frames_to_show(recording, comparison);
  std::vector<Json> columns;
  for (const auto& [workers, replays] : comparison.by_workers) {
    std::vector<Json> methods;
    for (const render::Replay& replay : replays)
      methods.push_back(
          json_of(replay, workers == comparison.workers ? frames : std::set<std::size_t>{}));
    columns.push_back(Json::object({{"workers", workers}, {"methods", Json::array(methods)}}));
  }
  Json::Members nanoseconds;
  for (const std::size_t frame : frames)
    nanoseconds.emplace_back(std::to_string(frame), nanoseconds_of(recording, frame));
  const render::Grid cells = recording.tiles.coarse();
  const Json data = Json::object({{"title", recording.title},
                                  {"workers", comparison.workers},
                                  {"latency", comparison.latency_microseconds},
                                  {"columns", Json::array(columns)},
                                  {"width", cells.width},
                                  {"height", cells.height},
                                  {"side", cells.side},
                                  {"nanoseconds", Json::object(nanoseconds)},
                                  {"cuts", cuts_of(recording)},
                                  {"frame", recording.picture_frame},
                                  {"picture", page::base64_of(recording.picture)}});
  page::write_filled(path, embedded::comparison_html,
                     {{"style", page::report_style()},
                      {"figures", page::figures_script()},
                      {"data", page::script_text(data)},
                      {"script", embedded::comparison_js}});
}

}  // namespace tessarun::master
