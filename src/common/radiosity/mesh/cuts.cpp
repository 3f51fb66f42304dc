// Splits elements along the contacts, so that light does not leak under a wall. This is
// discontinuity meshing (Heckbert, 1992; Lischinski, Tampieri and Greenberg, 1992) for jumps in
// value only. A contact goes down its patch's tree, and splits each leaf that it passes through at
// a point where it crosses an edge. Contacts are sorted first, the longest leading, so the mesh
// does not depend on the order in which they were found.

#include <tuple>

#include "common/radiosity/gather/gather.hpp"
#include "common/radiosity/mesh/element_tree.hpp"

namespace tessarun::radiosity {
namespace {

// A corner this near a contact's line is on it.
constexpr double snap = 0.6 * ray_gap;
// A cut runs right across its leaf, so a leaf much longer than the contact is halved first, which
// avoids slivers; but not below the shortest edge, which bounds the cost of tiny contacts.
constexpr double longest_edge_in_contacts = 4;
constexpr double finest_cut = 2e-3;

class Cutter {
 public:
  Cutter(ElementTree& tree, const Contact& contact, float finest_detail)
      : tree_(tree),
        finest_detail_(length(contact.to - contact.from) > wall_in_details * finest_detail
                           ? 0
                           : finest_detail),
        from_(contact.from.as<double>()),
        to_(contact.to.as<double>()) {
    const auto [a, b, c] = tree.corners_of(contact.patch);
    normal_ = unit(cross(b - a, c - a));
    across_ = unit(cross(normal_, to_ - from_));
  }

  void cut(ElementId id) {
    if (tree_[id].longest_edge < finest_detail_) return;
    const std::array<Vector, 3> corners = tree_.corners_of(id);
    std::array<double, 3> sides{};
    for (int corner = 0; corner < 3; ++corner) {
      const double side = dot(corners[corner] - from_, across_);
      sides[corner] = std::abs(side) > snap ? side : 0;
    }
    const bool straddles = std::ranges::min(sides) < 0 && std::ranges::max(sides) > 0;
    // Without a margin here, a contact that runs along the border of two children is not missed.
    if (!straddles ||
        !passes_inside(corners, normal_, from_, to_, tree_.is_leaf(id) ? snap / 4 : 0))
      return;
    tree_.mark_divided(id);
    if (tree_.is_leaf(id)) split(id, corners, sides);
    cut(tree_.first_child(id));
    cut(tree_.first_child(id) + 1);
  }

 private:
  /// Makes a corner of a point where the line crosses an edge. If the line already passes through a
  /// corner that completes the cut; otherwise the next split does.
  void split(ElementId leaf, const std::array<Vector, 3>& corners, std::array<double, 3> sides) {
    if (tree_[leaf].longest_edge >
        std::max(longest_edge_in_contacts * length(to_ - from_), finest_cut)) {
      tree_.halve(leaf);
      return;
    }
    int apex = 0;
    double longest = 0;
    for (int corner = 0; corner < 3; ++corner) {
      const double edge = length(corners[(corner + 2) % 3] - corners[(corner + 1) % 3]);
      if (sides[(corner + 1) % 3] * sides[(corner + 2) % 3] < 0 && edge > longest) {
        apex = corner;
        longest = edge;
      }
    }
    const double start = sides[(apex + 1) % 3];
    const double change = start - sides[(apex + 2) % 3];
    tree_.split(leaf, apex, start / change, snap / 2 / std::abs(change));
  }

  ElementTree& tree_;
  float finest_detail_;
  Vector from_;
  Vector to_;
  Vector normal_;
  Vector across_;
};

}  // namespace

void cut_along(ElementTree& tree, std::vector<Contact> contacts, float finest_detail,
               ElementId most_elements) {
  std::ranges::sort(contacts, {}, [](const Contact& contact) {
    const auto& [patch, from, to] = contact;
    return std::tuple(-dot(to - from, to - from), patch, from.x, from.y, from.z, to.x, to.y, to.z);
  });
  // Without a limit, each patch's elements can stay together in memory.
  if (most_elements == no_element) std::ranges::stable_sort(contacts, {}, &Contact::patch);
  for (const Contact& contact : contacts) {
    if (tree.size() < most_elements) Cutter(tree, contact, finest_detail).cut(contact.patch);
  }
}

}  // namespace tessarun::radiosity
