// Describes a cell of a frame before it is drawn, for the forest that predicts its cost. Four probe
// rays give depths, triangle sizes and the lights in range, which stand for the cost of shading. A
// march through a coarse grid of triangle counts stands for that of traversal. The features depend
// on the scene and the view alone, and never on a measured time.

#include "common/render/balance/features.hpp"

namespace tessarun::render {
namespace {

constexpr int probes = 4;
constexpr int cells_per_packet = scene::packet_size / probes;
// What a probe that misses counts as, in powers of two.
constexpr float log_depth_of_sky = 2;
constexpr float log_size_of_sky = 24;

void aim_probes(const Lens& lens, Rect cell, RTCRay16& rays, int first_lane) {
  // No two share a row or a column.
  constexpr std::array<std::array<float, 2>, probes> places{
      {{0.375F, 0.125F}, {0.875F, 0.375F}, {0.125F, 0.625F}, {0.625F, 0.875F}}};
  for (int lane = first_lane; const auto [across, down] : places) {
    const Vector32 direction =
        lens.through(static_cast<float>(cell.x) + across * static_cast<float>(cell.width),
                     static_cast<float>(cell.y) + down * static_cast<float>(cell.height));
    scene::set_origin(rays, lane, lens.eye);
    scene::aim(rays, lane++, direction, HUGE_VALF);
  }
}

/// What a cell's probes found.
struct ProbeHits {
  int hits = 0;
  std::array<Vector32, probes> places;  ///< Of the hits.
  Box box{{1e9F, 1e9F, 1e9F}, {-1e9F, -1e9F, -1e9F}};
  std::array<float, probes> log_depths{};
  std::array<float, probes> log_sizes{};
  float facing = 0;

  ProbeHits(const RenderContext& context, const RTCRayHit16& query, int first_lane) {
    const Lens& lens = context.frame.view.lens;
    log_depths.fill(log_depth_of_sky);
    log_sizes.fill(log_size_of_sky);
    for (int lane = first_lane; lane < first_lane + probes; ++lane) {
      if (query.hit.primID[lane] == scene::no_triangle) continue;
      const Facet& facet = context.geometry.facets[query.hit.primID[lane]];
      const Vector32 direction = scene::direction_of(query.ray, lane);
      const float depth = std::max(query.ray.tfar[lane], 1e-9F);
      const float cosine = std::abs(dot(facet.normal, direction));
      const float pixel_area = dot(lens.across, lens.across) * depth * depth;
      places[hits] = lens.eye + direction * depth;
      box.include(places[hits]);
      log_depths[hits] = std::log2(depth);
      log_sizes[hits++] =
          std::log2(std::clamp(facet.area * cosine / (pixel_area + 1e-30F), 1e-3F, 1e7F));
      facing += cosine / probes;
    }
  }

  [[nodiscard]] float lights_at_probes(const LightList& lights) const {
    int count = 0;
    for (const Light* light : lights) {
      for (int hit = 0; hit < hits; ++hit) {
        const Vector32 offset = light->position - places[hit];
        count += static_cast<int>(dot(offset, offset) * light->inverse_range_squared < 1);
      }
    }
    return static_cast<float>(count) / probes;
  }
};

float probe_mean(const std::array<float, probes>& values) {
  return (values[0] + values[1] + values[2] + values[3]) / probes;
}

}  // namespace

DensityGrid::DensityGrid(const Geometry& geometry) : box_{{1, 1, 1}, {-1, -1, -1}} {
  constexpr float voxels_along_diagonal = 80;
  for (const scene::Corners32& face : geometry.triangles) {
    for (const Vector32 corner : face) box_.include(corner);
  }
  side_ = std::max(box_.diagonal(), 1e-6F) / voxels_along_diagonal;
  for (int axis = 0; axis < 3; ++axis)
    counts_[axis] = static_cast<int>((box_.high[axis] - box_.low[axis]) / side_) + 1;
  levels_.resize(static_cast<std::size_t>(counts_[0]) * counts_[1] * counts_[2]);
  for (const auto& [a, b, c] : geometry.triangles) ++levels_[voxel_at((a + b + c) / 3)];
  for (float& level : levels_) level = std::log2(1 + level);
}

std::size_t DensityGrid::voxel_at(Vector32 point) const {
  const Vector32 place = (point - box_.low) / side_;
  std::size_t voxel = 0;
  for (int axis = 0; axis < 3; ++axis)
    voxel = voxel * counts_[axis] + std::clamp(static_cast<int>(place[axis]), 0, counts_[axis] - 1);
  return voxel;
}

DensityGrid::Passage DensityGrid::along(Vector32 eye, Vector32 direction,
                                        float hit_distance) const {
  float entry = 0;
  float exit = 1e3F;
  for (int axis = 0; axis < 3; ++axis) {
    const float slope = direction[axis] == 0 ? 1e-20F : direction[axis];
    const float low = (box_.low[axis] - eye[axis]) / slope;
    const float high = (box_.high[axis] - eye[axis]) / slope;
    entry = std::max(entry, std::min(low, high));
    exit = std::min(exit, std::max(low, high));
  }
  Passage passage{std::max(exit - entry, 0.0F)};
  for (int step = 0; step <= static_cast<int>(passage.length / side_) && passage.length > 0;
       ++step) {
    const float distance = entry + static_cast<float>(step) * side_;
    const float level = levels_[voxel_at(eye + direction * distance)];
    passage.total += level;
    if (distance > hit_distance + side_) continue;
    passage.before_hit += level;
    passage.peak_before_hit = std::max(passage.peak_before_hit, level);
  }
  return passage;
}

void probe_cells(const RenderContext& context, const TileRenderer& renderer,
                 const DensityGrid& density, const Grid& cells, int first, int end,
                 std::vector<float>& features) {
  const Lens& lens = context.frame.view.lens;
  LightList lights;
  for (; first < end; first += cells_per_packet) {
    RTCRayHit16 query;
    for (int slot = 0; slot < cells_per_packet; ++slot) {
      aim_probes(lens, cells.rect_of(std::min(first + slot, end - 1)), query.ray, slot * probes);
    }
    context.rays.intersect(query, context.geometry.camera_rays());
    for (int slot = 0; slot < std::min(cells_per_packet, end - first); ++slot) {
      const ProbeHits found(context, query, slot * probes);
      lights.clear();
      if (found.hits > 0) renderer.find_lights(context.frame, found.box, lights);
      const Vector32 direction = unit(scene::direction_of(query.ray, slot * probes) +
                                      scene::direction_of(query.ray, slot * probes + 3));
      const DensityGrid::Passage passage =
          density.along(lens.eye, direction,
                        std::exp2(probe_mean(found.log_depths)) *
                            length(scene::direction_of(query.ray, slot * probes)));
      const std::array<float, feature_count> row{
          static_cast<float>(found.hits) / probes,
          probe_mean(found.log_depths),
          std::ranges::max(found.log_depths) - std::ranges::min(found.log_depths),
          probe_mean(found.log_sizes),
          std::ranges::min(found.log_sizes),
          found.facing,
          found.lights_at_probes(lights),
          static_cast<float>(lights.size()),
          dot(direction, context.shading.up),
          dot(lens.eye, context.shading.up),
          passage.length,
          passage.before_hit,
          passage.peak_before_hit,
          passage.total};
      features.insert(features.end(), row.begin(), row.end());
    }
  }
}

}  // namespace tessarun::render
