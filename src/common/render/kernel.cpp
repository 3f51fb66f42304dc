#include "common/render/kernel.hpp"

#include <filesystem>

#include "common/system/clock.hpp"

namespace tessarun::render {
namespace {

constexpr int tile_pixels = tile_side * tile_side;

/// Takes up to `most_tiles` from one row of tiles of the last rectangle.
Rect take_band(std::vector<Rect>& rects, std::uint64_t most_tiles) {
  Rect row = rects.back().take_top(next_tile_edge(rects.back().y));
  if (rects.back().height == 0) rects.pop_back();
  const auto more_tiles = static_cast<int>(std::min<std::uint64_t>(most_tiles - 1, row.width));
  const Rect band = row.take_left(next_tile_edge(row.x) + more_tiles * tile_side);
  if (row.width > 0) rects.push_back(row);
  return band;
}

/// Cuts at the edge of a tile, and returns the far part, which is empty if there is no such edge.
Rect take_far_half(Rect& rect) {
  const auto middle_edge = [](int start, int length) {
    return std::max((start + length / 2) / tile_side * tile_side, next_tile_edge(start));
  };
  Rect far = rect;
  rect = far.height > 2 * tile_side || far.height > far.width
             ? far.take_top(middle_edge(far.y, far.height))
             : far.take_left(middle_edge(far.x, far.width));
  return far;
}

}  // namespace

Kernel::Kernel(Problem problem, Isa isa)
    : problem_(std::move(problem)),
      tiles_{problem_.spec.width, problem_.spec.height},
      density_(problem_.geometry),
      rays_(std::move(problem_.geometry.triangles), problem_.geometry.part_starts,
            problem_.ray_isa),
      renderer_(renderer_for(problem_.shading.method, isa)) {}

void Kernel::begin_round(Round round) {
  rays_.common().move_parts(round.drawn.parts);
  std::error_code unseen;
  writes_files_ = !round.probe_file.empty() && std::filesystem::exists(round.probe_file, unseen);
  drawn_ = Frame(std::move(round.drawn));
  probed_ = Frame(std::move(round.probed));
  if (round.new_forest.trees() > 0) forest_ = std::move(round.new_forest);
}

bool Kernel::advance(Task& task, Result& result, std::uint64_t budget) const {
  if (task.kind == Task::Kind::whole) return advance_whole_frame(task, result);
  if (task.kind == Task::Kind::encode) {
    result.codes[task.first] = image::encode_strip(problem_.spec, task.pixels);
  } else if (task.kind == Task::Kind::probe) {
    CostProbe& probe = result.probes[task.first];
    const double start = steady_seconds();
    probe_cells({problem_.geometry, rays_.common(), problem_.shading, probed_}, renderer_, density_,
                tiles_.coarse(), task.first, task.end, probe.features);
    probe.seconds = steady_seconds() - start;
    if (forest_.trees() > 0) probe.forecast = forest_.predict(probe.features);
  }
  while (budget > 0 && !task.rects.empty()) {
    const Rect band = take_band(task.rects, budget);
    draw(band, result);
    budget -= std::min<std::uint64_t>(budget, parts_of(band.width, tile_side));
  }
  return task.rects.empty();
}

bool Kernel::advance_whole_frame(Task& task, Result& result) const {
  // Nobody waits on such a frame, so its slices can be long.
  constexpr double seconds = 0.01;
  if (!task.progress)
    task.progress = std::make_shared<WholeFrame>(problem_.geometry, problem_.shading, problem_.spec,
                                                 task.view, rays_.borrow(task.view.parts));
  if (!task.progress->advance(renderer_, seconds)) return false;
  result.frames[task.first] =
      std::exchange(task.progress, {})->finish(task.first, writes_files_ ? task.file : "");
  return true;
}

void Kernel::draw(Rect band, Result& result) const {
  if (result.patches.empty()) result.patches.emplace_back();
  Patches& patches = result.patches.back();
  const std::size_t start = patches.srgb.size();
  patches.rects.push_back(band);
  patches.srgb.resize(start + 3 * band.pixels());
  std::vector<float> linear(problem_.spec.format == image::Format::exr ? 3 * band.pixels() : 0);
  const Canvas canvas{band, &patches.srgb[start], linear.empty() ? nullptr : linear.data()};

  LightList lights;
  lights.reserve(drawn_.view.lights.size());
  double clocked_at = steady_seconds();
  for_each_tile(band, [&](Rect tile) {
    renderer_.draw({problem_.geometry, rays_.common(), problem_.shading, drawn_}, tile, canvas,
                   lights);
    const double since = std::exchange(clocked_at, steady_seconds());
    result.times.push_back(
        {tiles_.cell_at(tile.x, tile.y), static_cast<float>(clocked_at - since)});
  });
  patches.halves += image::halves_of(linear);
}

std::optional<Kernel::Task> Kernel::split(Task& task) {
  if (task.rects.empty()) return std::nullopt;
  const auto largest = std::ranges::max_element(task.rects, {}, &Rect::pixels);
  const Rect far = take_far_half(*largest);
  if (far.pixels() == 0) return std::nullopt;
  return Task{.rects = {far}};
}

double Kernel::weight(const Task& task) {
  double pixels = 0;
  for (const Rect& rect : task.rects) pixels += static_cast<double>(rect.pixels());
  return task.kind == Task::Kind::draw ? pixels : tile_pixels;
}

void Kernel::merge(Result& result, Result other) {
  std::ranges::move(other.patches, std::back_inserter(result.patches));
  result.times.insert(result.times.end(), other.times.begin(), other.times.end());
  farm::join(result.codes, std::move(other.codes));
  farm::join(result.probes, std::move(other.probes));
  farm::join(result.frames, std::move(other.frames));
}

}  // namespace tessarun::render
