#pragma once

#include <span>

#include "common/io/bytes.hpp"
#include "common/radiosity/batch.hpp"
#include "common/radiosity/mesh/points.hpp"

namespace tessarun::radiosity {

struct Element {
  std::array<PointId, 3> corners{};
  std::uint32_t patch = 0;
  float area = 0;
  float longest_edge = 0;
  float base_area =
      0;  ///< The area that it should have where the light is smooth. Children inherit it.
  /// Nonzero if a contact runs between its descendants, whose light must then never be mixed.
  std::uint32_t is_divided = 0;

  /// How much its errors count.
  [[nodiscard]] float importance() const { return area / base_area; }

  /// From the centre to the nearest edge.
  [[nodiscard]] float clearance() const { return 2 * area / (3 * longest_edge + 1e-30F); }
};

/// An element that has been split.
struct Branch {
  ElementId parent = 0;
  ElementId first_child = 0;
  float first_share = 0;  ///< Of the parent's area.
};

/// A binary tree of triangles for each patch. Element p is patch p, and children come after their
/// parents, so one loop forwards over the branches pushes values down, and one backwards pulls them
/// up.
class ElementTree {
 public:
  ElementTree() = default;
  ElementTree(std::span<const scene::Triangle> patches, std::size_t expected_elements);

  [[nodiscard]] ElementId size() const { return static_cast<ElementId>(elements_.size()); }
  [[nodiscard]] const Element& operator[](ElementId id) const { return elements_[id]; }
  [[nodiscard]] bool is_leaf(ElementId id) const { return forks_[id].first == id; }
  /// The second child is the next element.
  [[nodiscard]] ElementId first_child(ElementId id) const { return forks_[id].first; }
  [[nodiscard]] std::size_t leaf_count() const { return size() - branches_.size(); }
  [[nodiscard]] std::vector<ElementId> leaves() const;
  /// In the order of their children, as far as those are `first_child` or later.
  [[nodiscard]] std::span<const Branch> branches(ElementId first_child = 0) const;
  [[nodiscard]] std::array<Vector, 3> corners_of(ElementId id) const;
  [[nodiscard]] Vector centre_of(ElementId id) const;
  [[nodiscard]] const std::vector<Fork>& forks() const { return forks_; }
  [[nodiscard]] const Points& points() const { return points_; }

  // Each of these makes two children of a leaf, and returns the first.

  /// From a corner to the opposite edge, `fraction` of the way round it, give or take `slack`.
  ElementId split(ElementId leaf, int corner, double fraction, double slack);
  /// Across its longest edge, at a neighbour's point if one is near the middle.
  ElementId halve(ElementId leaf);

  /// Spares the copying as it grows to this many elements.
  void reserve(std::size_t elements);

  void set_base_area(ElementId id, float area) { elements_[id].base_area = area; }
  void mark_divided(ElementId id) { elements_[id].is_divided = 1; }

 private:
  template <class>
  friend struct tessarun::StoredLayout;

  void add(std::array<PointId, 3> corners, std::uint32_t patch);
  void note_branch(ElementId parent);
  /// Makes the branches and the leaves' bits, which are not stored.
  void list_branches();

  Points points_;
  std::vector<Element> elements_;
  std::vector<Fork> forks_;
  std::vector<Branch> branches_;
  std::vector<std::uint64_t> inner_bits_;  ///< By element; set for all but leaves.
};

/// Gives each of these parents the mean of its children's values, by area.
template <class Value>
void pull_up(std::span<const Branch> branches, std::vector<Value>& values) {
  for (std::size_t index = branches.size(); index-- > 0;) {
    const auto [parent, child, share] = branches[index];
    values[parent] = values[child] * share + values[child + 1] * (1 - share);
  }
}

/// Cuts the patches along their contacts, so that no leaf has light on one side of a wall and
/// darkness on the other. The longest go first, until the tree has `most_elements`. For
/// `finest_detail`, see Problem.
void cut_along(ElementTree& tree, std::vector<Contact> contacts, float finest_detail,
               ElementId most_elements = no_element);

}  // namespace tessarun::radiosity
