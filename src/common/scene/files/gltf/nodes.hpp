#pragma once

#include <optional>
#include <vector>

#include "common/scene/files/gltf/accessor.hpp"
#include "common/scene/files/gltf/document.hpp"
#include "common/scene/files/scene_builder.hpp"
#include "common/scene/transform.hpp"

namespace tessarun::scene::gltf {

/// Leaves out the node's matrix, which an animated node cannot have.
[[nodiscard]] Pose pose_of(const Document& document, const spec::Node& node);

[[nodiscard]] Transform local_transform(const Document& document, const spec::Node& node);

struct PlacedNode {
  int index = 0;
  std::optional<std::size_t> parent;  ///< Its place in the same list.
  std::size_t depth = 0;
  Transform world;
  bool is_hidden = false;  ///< By KHR_node_visibility, here or above.
};

/// The nodes of the default scene, depth first, and once for each way to reach them.
/// Throws InputError on a cycle.
[[nodiscard]] std::vector<PlacedNode> placed_nodes(const Document& document);

/// The copies of a node's mesh that EXT_mesh_gpu_instancing asks for, or else the only one.
class Instances {
 public:
  Instances(const Document& document, const spec::Node& node);

  [[nodiscard]] std::size_t size() const { return size_; }

  /// Acts before the node's own transform.
  [[nodiscard]] Transform operator[](std::size_t instance) const;

 private:
  std::size_t size_ = 1;
  std::optional<Accessor> translations_;
  std::optional<Accessor> rotations_;
  std::optional<Accessor> scales_;
};

/// Adds the node's KHR_lights_punctual light, if it has one that shines.
void add_light(const Document& document, const PlacedNode& node, SceneBuilder& builder);

}  // namespace tessarun::scene::gltf
