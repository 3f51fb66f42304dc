#include "common/scene/files/gltf/deformation.hpp"

#include <fmt/core.h>

namespace tessarun::scene::gltf {

std::vector<Transform> joint_transforms(const Document& document, int skin,
                                        std::span<const Transform> worlds) {
  const spec::Skin& source = document.item(document.model().skins, skin, "skin");
  std::optional<Accessor> inverses;
  if (source.inverse_bind_matrices != -1)
    inverses.emplace(document, source.inverse_bind_matrices, 16);
  std::vector<Transform> transforms;
  for (const int joint : source.joints) {
    static_cast<void>(document.item(document.model().nodes, joint, "node"));
    const auto column = [&](int first) {
      const std::size_t at = transforms.size();
      return Vector{inverses->number(at, first), inverses->number(at, first + 1),
                    inverses->number(at, first + 2)};
    };
    const Transform inverse =
        inverses ? Transform{{column(0), column(4), column(8)}, column(12)} : Transform{};
    transforms.push_back(worlds[joint] * inverse);
  }
  return transforms;
}

Deformation::Deformation(const Document& document, const spec::Node& node,
                         const Primitive& primitive, std::span<const Transform> joints)
    : document_(&document), joints_(joints) {
  const std::vector<double>& weights =
      node.weights.empty() ? document.model().meshes[node.mesh].weights : node.weights;
  const auto& targets = primitive.source().targets;
  for (std::size_t index = 0; index < std::min(weights.size(), targets.size()); ++index) {
    if (weights[index] != 0 && targets[index].contains("POSITION"))
      targets_.push_back({Accessor(document, targets[index].at("POSITION"), 3), weights[index]});
  }
  for (int set = 0; !joints.empty(); ++set) {
    const auto indices = primitive.attribute(fmt::format("JOINTS_{}", set), 4);
    const auto shares = primitive.attribute(fmt::format("WEIGHTS_{}", set), 4);
    if (!indices || !shares) break;
    influences_.push_back({*indices, *shares});
  }
}

Vector Deformation::moved(Vector position, std::size_t vertex) const {
  for (const auto& [offsets, weight] : targets_) position += offsets.vector(vertex) * weight;
  Vector total;
  double total_weight = 0;
  for (const auto& [joints, weights] : influences_) {
    for (int slot = 0; slot < 4; ++slot) {
      const double weight = weights.number(vertex, slot);
      if (weight <= 0) continue;
      const double joint = joints.number(vertex, slot);
      if (joint < 0 || joint >= static_cast<double>(joints_.size()))
        document_->refuse(
            fmt::format("joint {} is used, but its skin has {}", joint, joints_.size()));
      total += joints_[static_cast<std::size_t>(joint)].of_point(position) * weight;
      total_weight += weight;
    }
  }
  return total_weight > 0 ? total / total_weight : position;
}

}  // namespace tessarun::scene::gltf
