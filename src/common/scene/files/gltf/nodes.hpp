#pragma once

#include <array>
#include <optional>
#include <vector>

#include "common/scene/files/gltf/accessor.hpp"
#include "common/scene/files/gltf/document.hpp"
#include "common/scene/vector.hpp"

namespace tessarun::scene::gltf {

/// An affine map.
struct Transform {
  std::array<Vector, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  Vector origin;

  [[nodiscard]] Vector of_direction(Vector direction) const {
    return axes[0] * direction.x + axes[1] * direction.y + axes[2] * direction.z;
  }
  [[nodiscard]] Vector of_point(Vector point) const { return of_direction(point) + origin; }
  [[nodiscard]] bool mirrors() const { return dot(cross(axes[0], axes[1]), axes[2]) < 0; }

  /// `inner` acts first.
  [[nodiscard]] Transform operator*(const Transform& inner) const {
    return {{of_direction(inner.axes[0]), of_direction(inner.axes[1]), of_direction(inner.axes[2])},
            of_point(inner.origin)};
  }
};

/// Scales, then rotates, then translates.
struct Pose {
  Vector translation;
  std::array<double, 4> rotation{0, 0, 0, 1};  ///< A quaternion, x y z w, of any length.
  Vector scale{1, 1, 1};

  [[nodiscard]] Transform transform() const;
};

/// Leaves out the node's matrix, which an animated node cannot have.
[[nodiscard]] Pose pose_of(const Document& document, const tinygltf::Node& node);

[[nodiscard]] Transform local_transform(const Document& document, const tinygltf::Node& node);

struct PlacedNode {
  int index = 0;
  std::optional<std::size_t> parent;  ///< Its place in the same list.
  std::size_t depth = 0;
  Transform world;
};

/// The nodes of the default scene, depth first, and once for each way to reach them.
/// Throws InputError on a cycle.
[[nodiscard]] std::vector<PlacedNode> placed_nodes(const Document& document);

/// The copies of a node's mesh that EXT_mesh_gpu_instancing asks for, or else the only one.
class Instances {
 public:
  Instances(const Document& document, const tinygltf::Node& node);

  [[nodiscard]] std::size_t size() const { return size_; }

  /// Acts before the node's own transform.
  [[nodiscard]] Transform operator[](std::size_t instance) const;

 private:
  std::size_t size_ = 1;
  std::optional<Accessor> translations_;
  std::optional<Accessor> rotations_;
  std::optional<Accessor> scales_;
};

}  // namespace tessarun::scene::gltf
