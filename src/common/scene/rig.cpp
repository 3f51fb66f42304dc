#include "common/scene/rig.hpp"

#include <cassert>
#include <map>
#include <numeric>

namespace tessarun::scene {
namespace {

using Value = Channel::Value;

Value weighted_sum(std::initializer_list<std::pair<Value, double>> terms) {
  Value total{};
  for (const auto& [value, weight] : terms) {
    for (int part = 0; part < 4; ++part) total[part] += value[part] * weight;
  }
  return total;
}

/// At a steady rate, the short way round.
Value turned(Value from, Value to, double share) {
  const double cosine = std::inner_product(from.begin(), from.end(), to.begin(), 0.0);
  const double angle = std::max(std::acos(std::min(std::abs(cosine), 1.0)), 1e-6);
  return weighted_sum({{from, std::sin((1 - share) * angle) / std::sin(angle)},
                       {to, std::copysign(std::sin(share * angle) / std::sin(angle), cosine)}});
}

}  // namespace

Value Channel::at(double time) const {
  assert(!times.empty());
  const bool is_cubic = interpolation == Interpolation::cubic;
  const auto value_of = [&](std::size_t key) { return values[is_cubic ? 3 * key + 1 : key]; };
  const std::size_t next = std::ranges::upper_bound(times, time) - times.begin();
  if (next == 0) return value_of(0);
  if (next == times.size() || interpolation == Interpolation::step) return value_of(next - 1);

  const Value from = value_of(next - 1);
  const Value to = value_of(next);
  const double span = times[next] - times[next - 1];
  const double share = (time - times[next - 1]) / span;
  const double rest = 1 - share;
  if (is_cubic) {
    return weighted_sum({{from, rest * rest * (1 + 2 * share)},
                         {to, share * share * (1 + 2 * rest)},
                         {values[3 * next - 1], span * share * rest * rest},
                         {values[3 * next], -span * share * share * rest}});
  }
  return property == Property::rotation ? turned(from, to, share)
                                        : weighted_sum({{from, rest}, {to, share}});
}

Camera Rig::Viewpoint::camera(const std::vector<Transform>& worlds) const {
  const Transform& world = worlds[node];
  // A target far enough for its direction to survive rounding, also in survey coordinates.
  const Vector sight = unit(-world.axes[2]) * std::max(1.0, length(world.origin));
  return {.position = world.origin,
          .target = world.origin + sight,
          .up = world.axes[1],
          .vertical_fov_degrees = vertical_fov_degrees};
}

double Rig::duration() const {
  double last = 0;
  for (const Channel& channel : channels) last = std::max(last, channel.times.back());
  return last;
}

std::vector<bool> Rig::moving_nodes() const {
  std::vector<bool> moves(nodes.size());
  for (const Channel& channel : channels) moves[channel.node] = true;
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    if (moves[nodes[index].parent.value_or(index)]) moves[index] = true;
  }
  return moves;
}

std::vector<Transform> Rig::worlds_at(std::optional<double> time) const {
  std::map<std::size_t, Pose> poses;
  for (const Channel& channel : channels) {
    if (!time) break;
    Pose& pose = poses.try_emplace(channel.node, nodes[channel.node].pose).first->second;
    const Value value = channel.at(*time);
    if (channel.property == Channel::Property::rotation) {
      pose.rotation = value;
    } else {
      (channel.property == Channel::Property::scale ? pose.scale : pose.translation) = {
          value[0], value[1], value[2]};
    }
  }
  std::vector<Transform> worlds;
  for (const Node& node : nodes) {
    const auto pose = poses.find(worlds.size());
    const Transform local = pose == poses.end() ? node.local : pose->second.transform();
    worlds.push_back(node.parent ? worlds[*node.parent] * local : local);
  }
  return worlds;
}

}  // namespace tessarun::scene
