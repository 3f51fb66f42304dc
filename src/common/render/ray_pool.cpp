#include "common/render/ray_pool.hpp"

namespace tessarun::render {

RayPool::RayPool(std::vector<scene::Corners32> triangles, std::vector<std::uint32_t> part_starts,
                 Isa isa)
    : triangles_(std::move(triangles)),
      part_starts_(std::move(part_starts)),
      isa_(isa),
      common_(make_tree()),
      idle_{common_} {
  if (part_starts_.empty()) triangles_ = std::vector<scene::Corners32>();
}

RayPool::Tree RayPool::make_tree() const {
  return std::make_shared<scene::RayScene>(triangles_, isa_, part_starts_);
}

std::shared_ptr<const scene::RayScene> RayPool::borrow(std::span<const scene::Transform> parts) {
  if (part_starts_.empty()) return common_;
  Tree tree;
  if (const std::lock_guard lock(mutex_); !idle_.empty()) {
    tree = std::move(idle_.back());
    idle_.pop_back();
  }
  if (!tree) tree = make_tree();
  tree->move_parts(parts);
  return {tree.get(), [this, tree](const scene::RayScene* /*lent*/) {
            const std::lock_guard lock(mutex_);
            idle_.push_back(tree);
          }};
}

}  // namespace tessarun::render
