#pragma once

#include "common/life/hash/node_store.hpp"
#include "common/life/macrocell.hpp"
#include "common/life/sparse/stamps.hpp"
#include "common/life/view.hpp"

namespace tessarun::life {

/// A pattern in a NodeStore. As in a Macrocell, the root's south-east quarter starts at (0, 1).
struct Quadtree {
  static constexpr int lowest_level = leaf_level + 1;

  NodeId root = 0;
  int level = lowest_level;  ///< The root is 2^level cells a side.

  [[nodiscard]] Coord half_side() const { return Coord{1} << (level - 1); }
  [[nodiscard]] Box box() const {
    return {{-half_side(), half_side()}, {1 - half_side(), 1 + half_side()}};
  }
};

// These make trees, and throw StoreIsFull.

/// With empty space around it.
[[nodiscard]] Quadtree one_level_up(Quadtree tree, NodeStore& store, NodeMaker& maker);
/// Without.
[[nodiscard]] Quadtree trimmed(Quadtree tree, NodeStore& store, NodeMaker& maker);
[[nodiscard]] Quadtree with_cells(Quadtree tree, std::span<const RowPiece> pieces,
                                  NodeStore& store);
[[nodiscard]] Quadtree clipped(Quadtree tree, const Box& box, NodeStore& store);
[[nodiscard]] Quadtree tree_of(const Macrocell& file, NodeStore& store);

// These read them, without visiting every copy of a node unless they must.

[[nodiscard]] Count population_of(Quadtree tree, const NodeStore& store);
[[nodiscard]] Box live_box_of(Quadtree tree, const NodeStore& store);
/// The leaves that expanding it would give.
[[nodiscard]] double leaves_of(Quadtree tree, const NodeStore& store);
/// Those that may have cells in `box`, in reading order.
void for_each_stamp(Quadtree tree, const NodeStore& store, const Box& box, const StampSink& visit);
/// Adds the live cells in each pixel of the view.
void count_pixels(Quadtree tree, const NodeStore& store, const View& view,
                  std::span<double> counts);
/// It depends on nothing but the cells, if the tree is trimmed.
[[nodiscard]] Macrocell macrocell_of(Quadtree tree, const NodeStore& store);

}  // namespace tessarun::life
