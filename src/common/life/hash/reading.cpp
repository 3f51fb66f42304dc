#include <algorithm>
#include <bit>
#include <map>
#include <unordered_map>

#include "common/life/hash/quadtree.hpp"

namespace tessarun::life {
namespace {

class Census {
 public:
  explicit Census(const NodeStore& store) : store_(store) {}

  /// A node keeps its count unless that could overflow.
  Count of(NodeId id, int level) {
    if (id == 0) return 0;
    if (level == leaf_level) return Stamp{0, 0, store_.leaf(id)}.population();
    Node& node = store_.node(id);
    if (node.population != 0) return node.population;
    if (const auto known = huge_.find(id); known != huge_.end()) return known->second;
    Count sum = 0;
    for (const NodeId quarter : node.key) sum += of(quarter, level - 1);
    if (sum > UINT64_MAX) return huge_[id] = sum;
    return node.population = static_cast<std::uint64_t>(sum);
  }

 private:
  const NodeStore& store_;
  std::map<NodeId, Count> huge_;
};

/// How far the live cells lie from one side of the root. It keeps the distinct nodes that touch the
/// outermost live line, level by level. `near` lists the quarters on that side first.
Coord margin_of(Quadtree tree, const NodeStore& store, const std::array<int, 4>& near,
                const std::function<Coord(const Box&)>& margin_in_leaf) {
  Coord margin = 0;
  std::vector<NodeId> line{tree.root};
  for (int level = tree.level; level > leaf_level; --level) {
    std::array<std::vector<NodeId>, 2> halves;
    for (const NodeId id : line) {
      for (int at = 0; at < 4; ++at) {
        if (const NodeId quarter = store.node(id).key[near[at]]; quarter != 0)
          halves[at / 2].push_back(quarter);
      }
    }
    if (halves[0].empty()) margin += Coord{1} << (level - 1);
    line = std::move(halves[halves[0].empty() ? 1 : 0]);
    std::ranges::sort(line);
    line.erase(std::unique(line.begin(), line.end()), line.end());
  }
  Coord least = leaf_side;
  for (const NodeId id : line)
    least = std::min(least, margin_in_leaf(Stamp{0, 0, store.leaf(id)}.live()));
  return margin + least;
}

struct PlacedNode {
  Coord x = 0;
  NodeId id = 0;
};

/// `band` has the nodes of one level whose top is `y`, from the left.
void visit_band(const NodeStore& store, std::span<const PlacedNode> band, int level, Coord y,
                const Box& box, const StampSink& visit) {
  if (level == leaf_level) {
    for (const auto& [x, id] : band) visit({x, y, store.leaf(id)});
    return;
  }
  const Coord half = Coord{1} << (level - 1);
  std::vector<PlacedNode> finer;
  for (int down = 0; down < 2; ++down) {
    if (box.y.within(Range{0, half}.shifted(y + down * half)).empty()) continue;
    finer.clear();
    for (const auto& [x, id] : band) {
      for (int across = 0; across < 2; ++across) {
        const NodeId quarter = store.node(id).key[2 * down + across];
        const Range columns = Range{0, half}.shifted(x + across * half);
        if (quarter != 0 && !box.x.within(columns).empty())
          finer.push_back({columns.begin, quarter});
      }
    }
    if (!finer.empty()) visit_band(store, finer, level - 1, y + down * half, box, visit);
  }
}

class Painter {
 public:
  Painter(const NodeStore& store, const View& view, std::span<double> counts)
      : store_(store), census_(store), view_(view), counts_(counts) {}

  void paint(NodeId id, int level, Coord x, Coord y) {
    const Coord side = Coord{1} << level;
    const Box own = Box{{0, side}, {0, side}}.shifted(x, y);
    if (id == 0 || own.within(view_.box()).empty()) return;
    const Coord column = divide_down(x - view_.left, view_.shrink);
    const Coord line = divide_down(y - view_.top, view_.shrink);
    const Box pixel = Box{{0, view_.shrink}, {0, view_.shrink}}.shifted(
        view_.left + column * view_.shrink, view_.top + line * view_.shrink);
    if (pixel.contains(own)) {
      counts_[line * view_.width_px + column] += static_cast<double>(census_.of(id, level));
    } else if (level == leaf_level) {
      paint_leaf(store_.leaf(id), own);
    } else {
      for (int at = 0; at < 4; ++at)
        paint(store_.node(id).key[at], level - 1, x + at % 2 * side / 2, y + at / 2 * side / 2);
    }
  }

 private:
  void paint_leaf(const LeafRows& leaf, const Box& own) {
    const Range rows = own.y.within(view_.rows());
    for (Coord y = rows.begin; y < rows.end; ++y) {
      const std::uint32_t& cells = leaf[y - own.y.begin];
      if (cells == 0) continue;
      view_.count({own.x.begin, y, {reinterpret_cast<const std::uint8_t*>(&cells), sizeof cells}},
                  counts_.subspan((y - view_.top) / view_.shrink * view_.width_px));
    }
  }

  const NodeStore& store_;
  Census census_;
  View view_;
  std::span<double> counts_;
};

class MacrocellMaker {
 public:
  explicit MacrocellMaker(const NodeStore& store) : store_(store) {}

  std::uint32_t number_of(NodeId id, std::uint32_t level) {
    if (id == 0) return 0;
    if (const auto known = numbers_.find(id); known != numbers_.end()) return known->second;
    if (level == leaf_level) return numbers_[id] = number_in(store_.leaf(id), level, 0, 0);
    Macrocell::Node node{level};
    for (int at = 0; at < 4; ++at) node.parts[at] = number_of(store_.node(id).key[at], level - 1);
    file.nodes.push_back(node);
    return numbers_[id] = static_cast<std::uint32_t>(file.nodes.size());
  }

  Macrocell file;

 private:
  struct HashOfParts {
    std::size_t operator()(const Quarters& parts) const {
      return std::hash<std::string_view>{}(
          {reinterpret_cast<const char*>(parts.data()), sizeof parts});
    }
  };

  std::uint32_t number_in(const LeafRows& rows, std::uint32_t level, int x, int y) {
    Macrocell::Node node{level};
    if (level == Macrocell::square_level) {
      std::uint64_t cells = 0;
      for (int row = 0; row < 8; ++row)
        cells |= std::uint64_t{rows[y + row] >> x & 0xff} << 8 * row;
      node = Macrocell::Node::square(level, cells);
    } else {
      const int half = 1 << (level - 1);
      for (int at = 0; at < 4; ++at)
        node.parts[at] = number_in(rows, level - 1, x + at % 2 * half, y + at / 2 * half);
    }
    if (node.parts == Quarters{}) return 0;
    const auto [entry, is_new] = small_[level - Macrocell::square_level].try_emplace(
        node.parts, static_cast<std::uint32_t>(file.nodes.size() + 1));
    if (is_new) file.nodes.push_back(node);
    return entry->second;
  }

  const NodeStore& store_;
  std::unordered_map<NodeId, std::uint32_t> numbers_;
  /// By level, up to a leaf's.
  std::array<std::unordered_map<Quarters, std::uint32_t, HashOfParts>, 3> small_;
};

double count_leaves(NodeId id, const NodeStore& store, std::unordered_map<NodeId, double>& known) {
  if (id == 0 || NodeStore::is_leaf(id)) return id == 0 ? 0 : 1;
  if (const auto entry = known.find(id); entry != known.end()) return entry->second;
  double sum = 0;
  for (const NodeId quarter : store.node(id).key) sum += count_leaves(quarter, store, known);
  return known[id] = sum;
}

}  // namespace

Count population_of(Quadtree tree, const NodeStore& store) {
  return Census(store).of(tree.root, tree.level);
}

Box live_box_of(Quadtree tree, const NodeStore& store) {
  if (tree.root == 0) return {};
  Box box = tree.box();
  box.x.begin += margin_of(tree, store, {0, 2, 1, 3}, [](const Box& live) { return live.x.begin; });
  box.y.begin += margin_of(tree, store, {0, 1, 2, 3}, [](const Box& live) { return live.y.begin; });
  box.x.end -=
      margin_of(tree, store, {1, 3, 0, 2}, [](const Box& live) { return leaf_side - live.x.end; });
  box.y.end -=
      margin_of(tree, store, {2, 3, 0, 1}, [](const Box& live) { return leaf_side - live.y.end; });
  return box;
}

double leaves_of(Quadtree tree, const NodeStore& store) {
  std::unordered_map<NodeId, double> known;
  return count_leaves(tree.root, store, known);
}

void for_each_stamp(Quadtree tree, const NodeStore& store, const Box& box, const StampSink& visit) {
  const PlacedNode root{tree.box().x.begin, tree.root};
  visit_band(store, {&root, 1}, tree.level, tree.box().y.begin, box, visit);
}

void count_pixels(Quadtree tree, const NodeStore& store, const View& view,
                  std::span<double> counts) {
  Painter(store, view, counts).paint(tree.root, tree.level, tree.box().x.begin, tree.box().y.begin);
}

Macrocell macrocell_of(Quadtree tree, const NodeStore& store) {
  MacrocellMaker maker(store);
  maker.number_of(tree.root, tree.level);
  return std::move(maker.file);
}

}  // namespace tessarun::life
