#include "common/radiosity/gather/lights.hpp"

#include <numbers>

namespace tessarun::radiosity {
namespace {

// Emitters that face opposite ways are as far apart as this, when a group is divided.
constexpr float distance_per_normal = 0.05F;

std::vector<Lights::Emitter> emitters_of(const Problem& problem, const Sources& sources) {
  std::vector<Lights::Emitter> emitters;
  const auto add = [&](Lights::Kind kind, std::uint32_t index, const Patch& patch, Rgb emission,
                       float lift) {
    const float coverage = problem.materials[patch.material].coverage;
    const float power = sum(emission) * coverage * patch.area;
    if (power == 0) return;
    const auto& [a, b, c] = patch.corners;
    emitters.push_back({.corner = a + patch.normal * lift,
                        .edge1 = b - a,
                        .edge2 = c - a,
                        .normal = patch.normal,
                        .emission = emission,
                        .coverage = coverage,
                        .power = power,
                        .index = index,
                        .kind = kind});
  };
  const bool are_stacked =
      std::ranges::count(problem.patches, Layer::on_emitter, &Patch::layer) > 0;
  for (std::uint32_t index = 0; index < problem.patches.size(); ++index) {
    const Patch& patch = problem.patches[index];
    // A shadow ray to the lower of two emitters must end below the upper one.
    const bool may_be_covered = are_stacked && patch.layer != Layer::on_emitter;
    add(Lights::Kind::patch, index, patch, problem.material_of(index).emission,
        may_be_covered ? problem.shift_of(index) + face_shift : ray_gap);
  }
  for (const auto& [leaf, patch, shape] : sources.hot_spots)
    add(Lights::Kind::hot_spot, leaf, shape, sources.reflections[leaf].reflected, ray_gap);
  for (std::uint32_t index = 0; index < problem.lamps.size(); ++index) {
    const Lamp& lamp = problem.lamps[index];
    const float power = 4 * std::numbers::pi_v<float> * sum(lamp.intensity);
    emitters.push_back(
        {.corner = lamp.position, .power = power, .index = index, .kind = Lights::Kind::lamp});
  }
  return emitters;
}

/// One of six coordinates: three of the place, and three of the normal.
float trait(const Lights::Emitter& emitter, int axis) {
  if (axis >= 3) return emitter.normal[axis - 3] * distance_per_normal;
  return (emitter.corner + (emitter.edge1 + emitter.edge2) / 3)[axis];
}

Vector32 magnitudes(Vector32 vector) { return highest_of(vector, -vector); }

}  // namespace

Lights::Lights(const Problem& problem, const Sources& sources)
    : emitters_(emitters_of(problem, sources)),
      emitter_of_patch_(problem.patches.size(), no_element),
      emitter_of_leaf_(sources.hot_spots.empty() ? 0 : sources.forks.size(), no_element) {
  if (emitters_.empty()) return;
  groups_.reserve(most_groups);
  groups_.push_back(group_of(0, static_cast<std::uint32_t>(emitters_.size())));
  while (groups_.size() < std::min<std::size_t>(most_groups, emitters_.size())) {
    divide(*std::ranges::max_element(groups_, {}, [](const Group& group) {
      const float spread =
          length(group.half_extent) + distance_per_normal * std::abs(1 - length(group.normal));
      return group.end - group.first > 1 ? std::sqrt(group.power) * spread : -1;
    }));
  }
  // Neighbours in this order are neighbours in space, which keeps a receiver's samples stratified.
  std::ranges::sort(groups_, {}, &Group::first);

  for (std::uint32_t number = 0; number < groups_.size(); ++number) {
    const Group& group = groups_[number];
    double below = 0;
    for (std::uint32_t member = group.first; member < group.end; ++member) {
      Emitter& emitter = emitters_[member];
      emitter.group = number;
      emitter.density =
          (emitter.kind == Kind::lamp ? emitter.power : sum(emitter.emission) * emitter.coverage) /
          group.power;
      if (emitter.kind == Kind::patch) emitter_of_patch_[emitter.index] = member;
      if (emitter.kind == Kind::hot_spot) emitter_of_leaf_[emitter.index] = member;
      share_below_.push_back(below);
      below += emitter.power / group.power;
    }
  }
  for (const HotSpot& spot : sources.hot_spots) {
    if (emitter_of_leaf_[spot.leaf] != no_element)
      emitters_[emitter_of_leaf_[spot.leaf]].patch = spot.patch;
  }
}

Lights::Group Lights::group_of(std::uint32_t first, std::uint32_t end) const {
  scene::Bounds bounds;
  Vector normal;
  double power = 0;
  for (const Emitter& emitter : std::span(emitters_).subspan(first, end - first)) {
    for (const Vector32 edge : {Vector32{}, emitter.edge1, emitter.edge2}) {
      bounds.include((emitter.corner + edge).as<double>());
    }
    normal += emitter.normal.as<double>() * emitter.power;
    power += emitter.power;
  }
  return {.first = first,
          .end = end,
          .centre = bounds.centre().as<float>(),
          .half_extent = ((bounds.high - bounds.low) / 2).as<float>(),
          .normal = (normal / power).as<float>(),
          .power = static_cast<float>(power)};
}

void Lights::divide(Group& group) {
  const auto members = std::span(emitters_).subspan(group.first, group.end - group.first);
  int widest_axis = 0;
  float widest = -1;
  float middle = 0;
  for (int axis = 0; axis < 6; ++axis) {
    const auto along = [axis](const Emitter& emitter) { return trait(emitter, axis); };
    const auto [low, high] = std::ranges::minmax(members, {}, along);
    if (along(high) - along(low) <= widest) continue;
    widest_axis = axis;
    widest = along(high) - along(low);
    middle = along(low) + widest / 2;
  }
  const auto upper = std::stable_partition(
      members.begin(), members.end(),
      [&](const Emitter& emitter) { return trait(emitter, widest_axis) <= middle; });
  const auto border = group.end - std::max(static_cast<std::uint32_t>(members.end() - upper), 1U);
  groups_.push_back(group_of(border, group.end));
  group = group_of(group.first, border);
}

Lights::Odds Lights::odds_for(const Receiver& receiver) const {
  const Vector32 centre = receiver.corner + (receiver.edge1 + receiver.edge2) / 3;
  const float radius = (length(receiver.edge1) + length(receiver.edge2)) / 3;
  Odds odds;
  float total = 0;
  for (int number = 0; number < std::ssize(groups_); ++number) {
    const Group& group = groups_[number];
    const Vector32 to_group = group.centre - centre;
    const float height = dot(receiver.normal, to_group);
    const float thickness = dot(magnitudes(receiver.normal), group.half_extent);
    // The mean height of the part above the horizon. It is 0 only if there is no such part.
    const float rise = height >= thickness ? height : std::max(0.0F, height + thickness) / 2;
    const float square = dot(to_group, to_group) + dot(group.half_extent, group.half_extent) / 2 +
                         radius * radius / 2 + ray_gap * ray_gap;
    const float facing = std::max(0.0F, radius / 4 - dot(group.normal, to_group)) +
                         std::max(0.0F, 1 - length(group.normal)) * std::sqrt(square) / 4;
    odds.below[number] = total;
    odds.chance[number] = group.power * (rise / square) * (facing / square);
    total += odds.chance[number];
  }
  if (total < std::numeric_limits<float>::min()) return {};
  for (int number = 0; number < std::ssize(groups_); ++number) {
    odds.below[number] /= total;
    odds.chance[number] /= total;
    if (odds.chance[number] > 0) odds.last_possible = number;
  }
  return odds;
}

std::uint32_t Lights::pick_member(const Group& group, float& number) const {
  const auto start = share_below_.begin();
  const auto member = static_cast<std::uint32_t>(
      std::upper_bound(start + group.first + 1, start + group.end, number) - start - 1);
  const float chance = emitters_[member].power / group.power;
  number = std::min(static_cast<float>(number - share_below_[member]) / chance, 1.0F);
  return member;
}

}  // namespace tessarun::radiosity
