#pragma once

#include <memory>
#include <mutex>

#include "common/render/geometry.hpp"

namespace tessarun::render {

/// A rank's ray trees. One serves all its threads, unless they draw different frames of a scene
/// that moves.
class RayPool {
 public:
  RayPool(std::vector<scene::Corners32> triangles, std::vector<std::uint32_t> part_starts, Isa isa);

  /// For threads that draw one frame together, while none has borrowed a tree.
  [[nodiscard]] scene::RayScene& common() { return *common_; }

  /// A tree with the parts in these places. The pool must outlive it. For any thread.
  [[nodiscard]] std::shared_ptr<const scene::RayScene> borrow(
      std::span<const scene::Transform> parts);

 private:
  using Tree = std::shared_ptr<scene::RayScene>;

  [[nodiscard]] Tree make_tree() const;

  std::vector<scene::Corners32> triangles_;  ///< Kept only if there are parts.
  std::vector<std::uint32_t> part_starts_;
  Isa isa_;
  Tree common_;
  std::mutex mutex_;
  std::vector<Tree> idle_;
};

}  // namespace tessarun::render
