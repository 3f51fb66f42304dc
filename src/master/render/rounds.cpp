#include "master/render/rounds.hpp"

#include <cstring>

namespace tessarun::master {
namespace {

using render::Rect;
using Task = render::Kernel::Task;

constexpr int cells_per_survey = 128;

void paste(const std::vector<Rect>& rects, const Bytes& from, std::size_t pixel_bytes,
           const render::Grid& tiles, Bytes& to) {
  if (from.empty()) return;
  to.resize(tiles.frame().pixels() * pixel_bytes);
  const char* row = from.data();
  for (const Rect& rect : rects) {
    const std::size_t row_bytes = rect.width * pixel_bytes;
    for (int y = rect.y; y < rect.bottom(); ++y, row += row_bytes) {
      std::memcpy(&to[(static_cast<std::size_t>(y) * tiles.width + rect.x) * pixel_bytes], row,
                  row_bytes);
    }
  }
}

}  // namespace

void RoundTasks::add_drawing(const render::Plan& plan) {
  for (farm::WorkerId worker = 0; worker < std::ssize(plan.shares); ++worker) {
    const std::vector<Rect>& share = plan.shares[worker];
    if (share.empty() || share.front().pixels() == 0) continue;
    tasks.push_back({.rects = {share.rbegin(), share.rend()}});
    preferred_workers.push_back(worker);
  }
  for (const Rect& rect : plan.queue) tasks.push_back({.rects = {rect}});
}

void RoundTasks::add_survey(const render::Grid& cells) {
  for (int first = 0; first < cells.cells(); first += cells_per_survey) {
    tasks.push_back({.kind = Task::Kind::survey,
                     .first = first,
                     .end = std::min(first + cells_per_survey, cells.cells())});
  }
}

void RoundTasks::add_encoding(const image::Film& film, std::string_view pixels) {
  const std::size_t strip_bytes = film.pixel_bytes() * film.width * film.strip_rows();
  for (int strip = 0; strip < film.strips(); ++strip) {
    tasks.push_back({.kind = Task::Kind::encode,
                     .first = strip,
                     .pixels = Bytes(pixels.substr(strip * strip_bytes, strip_bytes))});
  }
}

void Picture::assemble(const render::Grid& tiles, std::vector<render::Patches> patches) {
  for (; !patches.empty(); patches.pop_back()) {
    paste(patches.back().rects, patches.back().srgb, 3, tiles, srgb);
    paste(patches.back().rects, patches.back().halves, 6, tiles, halves);
  }
}

render::CostMap tile_seconds_of(const render::Grid& tiles, const render::Kernel::Result& result) {
  render::CostMap map{tiles, std::vector<float>(tiles.cells())};
  for (const auto [tile, seconds] : result.times) map.costs[tile] += seconds;
  return map;
}

render::Kernel::Survey survey_of(const render::Kernel::Result& result) {
  render::Kernel::Survey whole;
  for (const auto& [first, part] : result.surveys) {
    whole.features.insert(whole.features.end(), part.features.begin(), part.features.end());
    whole.forecast.insert(whole.forecast.end(), part.forecast.begin(), part.forecast.end());
  }
  return whole;
}

}  // namespace tessarun::master
