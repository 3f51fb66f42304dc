#pragma once

#include <span>
#include <vector>

#include "common/scene/files/gltf/nodes.hpp"
#include "common/scene/files/gltf/primitive.hpp"

namespace tessarun::scene::gltf {

/// By joint, the map from a skinned mesh's coordinates to the world's. `worlds` is by node.
/// Throws InputError.
[[nodiscard]] std::vector<Transform> joint_transforms(const Document& document, int skin,
                                                      std::span<const Transform> worlds);

/// Moves a primitive's vertices by its default morph weights, and then by its skin.
class Deformation {
 public:
  /// Leaves them where they are.
  Deformation() = default;
  /// `joints` is empty for a node without a skin, and must outlive this. Throws InputError.
  Deformation(const Document& document, const spec::Node& node, const Primitive& primitive,
              std::span<const Transform> joints);

  /// Then the result is in the world's coordinates, and the node's transform does not apply.
  [[nodiscard]] bool is_skinned() const { return !influences_.empty(); }

  [[nodiscard]] Vector moved(Vector position, std::size_t vertex) const;
  /// Only the skin turns a normal.
  [[nodiscard]] Vector turned(Vector normal, std::size_t vertex) const {
    return is_skinned() ? moved(normal, vertex) - moved({}, vertex) : normal;
  }

 private:
  struct Target {
    Accessor offsets;
    double weight;
  };
  struct Influences {
    Accessor joints;
    Accessor weights;
  };

  const Document* document_ = nullptr;
  std::span<const Transform> joints_;
  std::vector<Target> targets_;
  std::vector<Influences> influences_;
};

}  // namespace tessarun::scene::gltf
