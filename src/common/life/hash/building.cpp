#include <algorithm>
#include <unordered_map>

#include "common/life/hash/quadtree.hpp"

namespace tessarun::life {
namespace {

/// In leaves, from the one that starts at (0, 1).
using LeafPlace = std::pair<Coord, Coord>;

struct PlacedLeaf {
  LeafPlace place;
  std::size_t index = 0;
};

class Builder {
 public:
  explicit Builder(NodeStore& store) : store_(store), maker_(store, true) {}

  Quadtree add(Quadtree tree, std::span<const RowPiece> pieces) {
    std::vector<PlacedLeaf> leaves = cut_into_leaves(pieces);
    Box box;
    for (const auto& [place, index] : leaves)
      box.include(Box{{0, leaf_side}, {1, leaf_side + 1}}.shifted(leaf_side * place.first,
                                                                  leaf_side * place.second));
    while (!tree.box().contains(box)) tree = one_level_up(tree, store_, maker_);
    const Coord corner = -tree.half_side() / leaf_side;
    return {merged(tree.root, tree.level, {corner, corner}, leaves), tree.level};
  }

  /// `box` is from the node's top left corner.
  NodeId clip(NodeId id, int level, const Box& box) {
    const Coord side = Coord{1} << level;
    const Box own{{0, side}, {0, side}};
    if (id == 0 || box.contains(own)) return id;
    if (box.within(own).empty()) return 0;
    if (level == leaf_level) {
      LeafRows rows = store_.leaf(id);
      for (int row = 0; row < leaf_side; ++row)
        rows[row] &= box.y.contains(row) ? mask_of(box.x) : 0;
      return maker_.leaf(rows);
    }
    Quarters quarters = store_.node(id).key;
    for (int at = 0; at < 4; ++at)
      quarters[at] = clip(quarters[at], level - 1,
                          box.within(own).shifted(at % 2 * -side / 2, at / 2 * -side / 2));
    return maker_.node(quarters);
  }

  Quadtree convert(const Macrocell& file) {
    std::vector<NodeId> ids(1);
    for (const Macrocell::Node& node : file.nodes) {
      NodeId id = 0;
      if (node.level == leaf_level) {
        LeafRows rows{};
        draw(file, node, 0, 0, rows);
        id = maker_.leaf(rows);
      } else if (node.level > leaf_level) {
        Quarters quarters{};
        for (int at = 0; at < 4; ++at) quarters[at] = ids[node.parts[at]];
        id = maker_.node(quarters);
      }
      ids.push_back(id);
    }
    return trimmed({ids.back(), static_cast<int>(file.nodes.back().level)}, store_, maker_);
  }

  Quadtree trim(Quadtree tree) { return trimmed(tree, store_, maker_); }

 private:
  static void draw(const Macrocell& file, const Macrocell::Node& node, int x, int y,
                   LeafRows& rows) {
    if (node.level == Macrocell::square_level) {
      for (int row = 0; row < 8; ++row)
        rows[y + row] |= static_cast<std::uint32_t>(node.cells() >> 8 * row & 0xff) << x;
      return;
    }
    const int half = 1 << (node.level - 1);
    for (int at = 0; at < 4; ++at) {
      if (node.parts[at] != 0)
        draw(file, file.nodes[node.parts[at] - 1], x + at % 2 * half, y + at / 2 * half, rows);
    }
  }

  std::vector<PlacedLeaf> cut_into_leaves(std::span<const RowPiece> pieces) {
    const auto hash = [](const LeafPlace& place) {
      return static_cast<std::size_t>(place.second) * 0x9e3779b97f4a7c15 + place.first;
    };
    std::unordered_map<LeafPlace, std::size_t, decltype(hash)> indices;
    std::vector<PlacedLeaf> leaves;
    for (const RowPiece& piece : pieces) {
      const Coord row = divide_down(piece.y - 1, leaf_side);
      const Coord end = piece.x + 8 * std::ssize(piece.bytes);
      for (Coord column = divide_down(piece.x, leaf_side); column * leaf_side < end; ++column) {
        const std::uint32_t cells = cells_from(piece, column * leaf_side);
        if (cells == 0) continue;
        const auto [entry, is_new] = indices.try_emplace({column, row}, rows_.size());
        if (is_new) {
          leaves.push_back({entry->first, entry->second});
          rows_.emplace_back();
        }
        rows_[entry->second][piece.y - 1 - row * leaf_side] |= cells;
      }
    }
    return leaves;
  }

  NodeId merged(NodeId id, int level, LeafPlace corner, std::span<PlacedLeaf> leaves) {
    if (leaves.empty()) return id;
    if (level == leaf_level) {
      LeafRows& rows = rows_[leaves.front().index];
      std::ranges::transform(rows, store_.leaf(id), rows.begin(), std::bit_or{});
      return maker_.leaf(rows);
    }
    const Coord half = Coord{1} << (level - 1 - leaf_level);
    Quarters quarters = store_.node(id).key;
    for (int at = 0; at < 4; ++at) {
      const LeafPlace own{corner.first + at % 2 * half, corner.second + at / 2 * half};
      const auto rest = std::ranges::partition(leaves, [&](const PlacedLeaf& leaf) {
        return leaf.place.first < own.first + half && leaf.place.second < own.second + half;
      });
      quarters[at] = merged(quarters[at], level - 1, own, {leaves.begin(), rest.begin()});
      leaves = rest;
    }
    return maker_.node(quarters);
  }

  NodeStore& store_;
  NodeMaker maker_;
  std::vector<LeafRows> rows_;
};

}  // namespace

Quadtree one_level_up(Quadtree tree, NodeStore& store, NodeMaker& maker) {
  Quarters quarters = store.node(tree.root).key;
  for (int at = 0; at < 4; ++at) {
    Quarters padded{};
    padded[3 - at] = quarters[at];
    quarters[at] = maker.node(padded);
  }
  return {maker.node(quarters), tree.level + 1};
}

Quadtree trimmed(Quadtree tree, NodeStore& store, NodeMaker& maker) {
  for (; tree.level > Quadtree::lowest_level; --tree.level) {
    Quarters middle{};
    for (int at = 0; at < 4; ++at) {
      Quarters outer = store.node(store.node(tree.root).key[at]).key;
      middle[at] = std::exchange(outer[3 - at], 0);
      if (outer != Quarters{}) return tree;
    }
    tree.root = maker.node(middle);
  }
  return tree;
}

Quadtree with_cells(Quadtree tree, std::span<const RowPiece> pieces, NodeStore& store) {
  return Builder(store).add(tree, pieces);
}

Quadtree clipped(Quadtree tree, const Box& box, NodeStore& store) {
  Builder builder(store);
  const Box inside = box.within(tree.box()).shifted(tree.half_side(), tree.half_side() - 1);
  return builder.trim({builder.clip(tree.root, tree.level, inside), tree.level});
}

Quadtree tree_of(const Macrocell& file, NodeStore& store) {
  if (!file.nodes.empty() && file.nodes.back().level >= Quadtree::lowest_level)
    return Builder(store).convert(file);
  Bytes batch;
  RunPacker packer(0, [&](const Bytes& more) { batch += more; });
  file.for_each_run([&](Range run, Coord y) { packer.add(run, y); });
  packer.finish();
  return with_cells({}, pieces_of(batch), store);
}

}  // namespace tessarun::life
