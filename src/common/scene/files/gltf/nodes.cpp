#include "common/scene/files/gltf/nodes.hpp"

namespace tessarun::scene::gltf {
namespace {

Vector vector_at(const std::vector<double>& numbers, std::size_t first) {
  return {numbers[first], numbers[first + 1], numbers[first + 2]};
}

std::vector<int> root_nodes(const Document& document) {
  const spec::Model& model = document.model();
  if (!model.scenes.empty()) {
    return document.item(model.scenes, std::max(model.scene, 0), "scene");
  }
  std::vector<bool> is_child(model.nodes.size());
  for (const spec::Node& node : model.nodes) {
    for (const int child : node.children) {
      static_cast<void>(document.item(model.nodes, child, "node"));
      is_child[child] = true;
    }
  }
  std::vector<int> roots;
  for (std::size_t index = 0; index < is_child.size(); ++index) {
    if (!is_child[index]) roots.push_back(static_cast<int>(index));
  }
  return roots;
}

}  // namespace

Pose pose_of(const Document& document, const spec::Node& node) {
  const auto rotation = document.numbers_or(node.rotation, {0, 0, 0, 1}, "rotation");
  return {vector_at(document.numbers_or(node.translation, {0, 0, 0}, "translation"), 0),
          {rotation[0], rotation[1], rotation[2], rotation[3]},
          vector_at(document.numbers_or(node.scale, {1, 1, 1}, "scale"), 0)};
}

Transform local_transform(const Document& document, const spec::Node& node) {
  if (node.matrix.empty()) return pose_of(document, node).transform();
  const auto matrix = document.numbers_or(node.matrix, std::vector<double>(16), "matrix");
  return {{vector_at(matrix, 0), vector_at(matrix, 4), vector_at(matrix, 8)},
          vector_at(matrix, 12)};
}

std::vector<PlacedNode> placed_nodes(const Document& document) {
  // The format forbids sharing a node, but some exporters do it. Nested, it grows exponentially.
  constexpr std::size_t most_repeats = 1'000'000;
  const auto& nodes = document.model().nodes;
  std::vector<PlacedNode> placed;
  std::vector<PlacedNode> pending;
  const auto add_pending = [&](const std::vector<int>& indices, PlacedNode next) {
    if (placed.size() + pending.size() + indices.size() > nodes.size() + most_repeats) {
      document.refuse("nodes with several parents repeat over a million times");
    }
    for (std::size_t rest = indices.size(); rest > 0; --rest) {
      next.index = indices[rest - 1];
      pending.push_back(next);
    }
  };
  for (add_pending(root_nodes(document), {}); !pending.empty();) {
    PlacedNode next = pending.back();
    pending.pop_back();
    const spec::Node& node = document.item(nodes, next.index, "node");
    if (next.depth >= nodes.size()) document.refuse("a node is its own ancestor");
    next.world = next.world * local_transform(document, node);
    const auto& visible = member(member(node.extensions, "KHR_node_visibility"), "visible");
    next.is_hidden |= visible == false;
    add_pending(node.children, {.parent = placed.size(),
                                .depth = next.depth + 1,
                                .world = next.world,
                                .is_hidden = next.is_hidden});
    placed.push_back(next);
  }
  return placed;
}

Instances::Instances(const Document& document, const spec::Node& node) {
  const auto& attributes = member(member(node.extensions, "EXT_mesh_gpu_instancing"), "attributes");
  const auto open = [&](std::optional<Accessor>& accessor, const std::string& name, int width) {
    if (!attributes.contains(name)) return;
    size_ = accessor.emplace(document, index_in(member(attributes, name)), width).size();
  };
  open(translations_, "TRANSLATION", 3);
  open(rotations_, "ROTATION", 4);
  open(scales_, "SCALE", 3);
}

Transform Instances::operator[](std::size_t instance) const {
  Pose pose;
  if (translations_) pose.translation = translations_->vector(instance);
  if (scales_) pose.scale = scales_->vector(instance);
  if (rotations_) {
    for (int part = 0; part < 4; ++part) pose.rotation[part] = rotations_->number(instance, part);
  }
  return pose.transform();
}

}  // namespace tessarun::scene::gltf
