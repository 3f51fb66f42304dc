#include "master/render/rounds.hpp"

#include <cstring>

namespace tessarun::master {
namespace {

using render::Rect;
using Task = render::Kernel::Task;

constexpr int cells_per_probe = 64;

/// Calls `visit` with the offset in the frame and the length of each row of each rectangle.
template <class Visit>
void for_each_row(const std::vector<Rect>& rects, std::size_t pixel_bytes,
                  const render::Grid& tiles, Visit visit) {
  for (const Rect& rect : rects) {
    for (int y = rect.y; y < rect.bottom(); ++y) {
      visit((static_cast<std::size_t>(y) * tiles.width + rect.x) * pixel_bytes,
            rect.width * pixel_bytes);
    }
  }
}

void scatter(const std::vector<Rect>& rects, const Bytes& from, std::size_t pixel_bytes,
             const render::Grid& tiles, Bytes& frame) {
  if (from.empty()) return;
  frame.resize(tiles.frame().pixels() * pixel_bytes);
  const char* row = from.data();
  for_each_row(rects, pixel_bytes, tiles, [&](std::size_t offset, std::size_t length) {
    std::memcpy(&frame[offset], std::exchange(row, row + length), length);
  });
}

Bytes gather(const std::vector<Rect>& rects, const Bytes& frame, std::size_t pixel_bytes,
             const render::Grid& tiles) {
  Bytes rows;
  if (frame.empty()) return rows;
  for_each_row(rects, pixel_bytes, tiles,
               [&](std::size_t offset, std::size_t length) { rows.append(frame, offset, length); });
  return rows;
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

void RoundTasks::add_rows(const render::Grid& tiles) {
  for (Rect rest = tiles.frame(); rest.height > 0;)
    tasks.push_back({.rects = {rest.take_top(render::next_tile_edge(rest.y))}});
}

void add_probes(const render::Grid& cells, const RenderFarm::AddTask& add) {
  for (int first = 0; first < cells.cells(); first += cells_per_probe) {
    add({.kind = Task::Kind::probe,
         .first = first,
         .end = std::min(first + cells_per_probe, cells.cells())});
  }
}

void add_encoding(const image::OutputSpec& spec, std::string_view pixels,
                  const RenderFarm::AddTask& add) {
  const std::size_t strip_bytes = spec.pixel_bytes() * spec.width * spec.strip_rows();
  for (int strip = 0; strip < spec.strips(); ++strip) {
    add({.kind = Task::Kind::encode,
         .first = strip,
         .pixels = Bytes(pixels.substr(strip * strip_bytes, strip_bytes))});
  }
}

void Picture::paste(const render::Grid& tiles, render::Kernel::Result& result) {
  for (const render::Patches& patches : std::exchange(result.patches, {})) {
    scatter(patches.rects, patches.srgb, 3, tiles, srgb);
    scatter(patches.rects, patches.halves, 6, tiles, halves);
    drawn.insert(drawn.end(), patches.rects.begin(), patches.rects.end());
  }
}

std::uint64_t Picture::pixels_drawn() const {
  std::uint64_t pixels = 0;
  for (const Rect& rect : drawn) pixels += rect.pixels();
  return pixels;
}

render::Patches Picture::patches(const render::Grid& tiles) const {
  return {drawn, gather(drawn, srgb, 3, tiles), gather(drawn, halves, 6, tiles)};
}

render::CostMap tile_seconds_of(const render::Grid& tiles, const render::Kernel::Result& result) {
  render::CostMap map{tiles, std::vector<float>(tiles.cells())};
  for (const auto [tile, seconds] : result.times) map.costs[tile] += seconds;
  return map;
}

render::Kernel::CostProbe probe_of(const render::Kernel::Result& result) {
  render::Kernel::CostProbe whole;
  for (const auto& [first, part] : result.probes) {
    whole.features.insert(whole.features.end(), part.features.begin(), part.features.end());
    whole.forecast.insert(whole.forecast.end(), part.forecast.begin(), part.forecast.end());
    whole.seconds += part.seconds;
  }
  return whole;
}

}  // namespace tessarun::master
