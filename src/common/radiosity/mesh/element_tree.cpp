#include "common/radiosity/mesh/element_tree.hpp"

#include <bit>
#include <cassert>

#include "common/scene/weld.hpp"

namespace tessarun::radiosity {
namespace {

constexpr double halving_slack = 0.17;

}  // namespace

ElementTree::ElementTree(std::span<const scene::Triangle> patches, std::size_t expected_elements) {
  const scene::Weld weld(static_cast<std::uint32_t>(3 * patches.size()), [&](std::uint32_t corner) {
    return patches[corner / 3].corners[corner % 3];
  });
  reserve(expected_elements);
  for (const scene::Triangle& patch : patches) {
    std::array<PointId, 3> corners{};
    for (int corner = 0; corner < 3; ++corner) {
      corners[corner] = weld.place_of_corner[3 * size() + corner];
      if (corners[corner] == points_.size()) points_.add(patch.corners[corner]);
    }
    add(corners, size());
  }
}

void ElementTree::add(std::array<PointId, 3> corners, std::uint32_t patch) {
  const Vector ab = points_[corners[1]] - points_[corners[0]];
  const Vector ac = points_[corners[2]] - points_[corners[0]];
  const double longest = std::sqrt(std::max({dot(ab, ab), dot(ac, ac), dot(ac - ab, ac - ab)}));
  if (size() % 64 == 0) inner_bits_.push_back(0);
  forks_.push_back({.first = size()});
  // Areas are weights and divisors, so none may vanish.
  const float area = std::max(static_cast<float>(length(cross(ab, ac)) / 2), 1e-30F);
  elements_.push_back({.corners = corners,
                       .patch = patch,
                       .area = area,
                       .longest_edge = static_cast<float>(longest)});
}

void ElementTree::reserve(std::size_t elements) {
  make_room(elements_, elements);
  make_room(forks_, elements);
  make_room(branches_, elements / 2);
  points_.reserve(elements / 3);
}

void ElementTree::note_branch(ElementId parent) {
  const ElementId child = first_child(parent);
  const float area = elements_[child].area;
  branches_.push_back({parent, child, area / (area + elements_[child + 1].area)});
  inner_bits_[parent / 64] |= std::uint64_t{1} << parent % 64;
}

void ElementTree::list_branches() {
  branches_.clear();
  inner_bits_.assign((size() + 63) / 64, 0);
  for (ElementId id = 0; id < size(); ++id) {
    if (forks_.at(id).first > id && first_child(id) < size() - 1) note_branch(id);
  }
  std::ranges::sort(branches_, {}, &Branch::first_child);
}

std::span<const Branch> ElementTree::branches(ElementId first_child) const {
  return {std::ranges::lower_bound(branches_, first_child, {}, &Branch::first_child),
          branches_.end()};
}

std::vector<ElementId> ElementTree::leaves() const {
  std::vector<ElementId> found(leaf_count());
  auto next = found.begin();
  for (ElementId word = 0; word < inner_bits_.size(); ++word) {
    for (auto bits = ~inner_bits_[word]; bits != 0 && next != found.end(); bits &= bits - 1)
      *next++ = 64 * word + std::countr_zero(bits);
  }
  return found;
}

std::array<Vector, 3> ElementTree::corners_of(ElementId id) const {
  const auto [a, b, c] = elements_[id].corners;
  return {points_[a], points_[b], points_[c]};
}

Vector ElementTree::centre_of(ElementId id) const {
  const auto [a, b, c] = corners_of(id);
  return (a + b + c) / 3;
}

ElementId ElementTree::split(ElementId leaf, int corner, double fraction, double slack) {
  assert(is_leaf(leaf));
  const Element parent = elements_[leaf];
  const PointId apex = parent.corners[corner];
  const PointId from = parent.corners[(corner + 1) % 3];
  const PointId to = parent.corners[(corner + 2) % 3];
  const PointId foot = points_.on_edge(from, to, fraction, slack);

  const auto [origin, u_end, v_end] = corners_of(parent.patch);
  const Vector normal = cross(u_end - origin, v_end - origin);
  const Vector across = cross(normal, points_[foot] - points_[apex]);
  const Vector32 line = unit(Vector{dot(across, u_end - origin), dot(across, v_end - origin),
                                    dot(across, origin - points_[apex])})
                            .as<float>();
  const ElementId first = size();
  forks_[leaf] = {.per_u = line.x, .per_v = line.y, .offset = line.z, .first = first};
  add({apex, from, foot}, parent.patch);
  add({apex, foot, to}, parent.patch);
  elements_[first].base_area = elements_[first + 1].base_area = parent.base_area;
  note_branch(leaf);
  return first;
}

ElementId ElementTree::halve(ElementId leaf) {
  const auto [a, b, c] = corners_of(leaf);
  const std::array opposite{dot(c - b, c - b), dot(a - c, a - c), dot(b - a, b - a)};
  const auto corner = std::ranges::max_element(opposite) - opposite.begin();
  return split(leaf, static_cast<int>(corner), 0.5, halving_slack);
}

}  // namespace tessarun::radiosity
