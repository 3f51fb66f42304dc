#include "common/life/hash/node_store.hpp"

#include <algorithm>
#include <bit>

namespace tessarun::life {
namespace {

constexpr double node_bytes = InternTable<Node>::bytes_per_item;
constexpr double leaf_bytes = InternTable<Leaf>::bytes_per_item;
constexpr double most_items = 0x7fffff00;

}  // namespace

/// New numbers, or at first 1 for those that stay.
struct NodeStore::Marks {
  std::vector<std::uint32_t> nodes;
  std::vector<std::uint32_t> leaves;

  std::uint32_t& of(NodeId id) { return is_leaf(id) ? leaves[id & ~leaf_flag] : nodes[id]; }
  NodeId new_id(NodeId id) { return of(id) == 0 ? 0 : of(id) | (id & leaf_flag); }
};

std::uint32_t NodeStore::hash_of(const LeafRows& key) {
  const auto words = std::bit_cast<std::array<std::uint64_t, leaf_side / 2>>(key);
  std::uint64_t sum = 0;
#pragma GCC unroll 8
  for (std::uint64_t at = 0; at < words.size(); at += 2)
    sum += folded(words[at] ^ 0x9e3779b97f4a7c15 * (at + 1),
                  words[at + 1] ^ 0xc2b2ae3d27d4eb4f * (at + 1));
  return static_cast<std::uint32_t>(folded(sum, 0xbf58476d1ce4e5b9) >> 16);
}

double NodeStore::bytes() const {
  return node_bytes * static_cast<double>(nodes_.capacity()) +
         leaf_bytes * static_cast<double>(leaves_.capacity());
}

bool NodeStore::grow() {
  const auto grow_table = [this](auto& table, double item_bytes) {
    if (!table.is_full()) return true;
    const auto capacity = static_cast<double>(table.capacity());
    // Small tables grow faster, since memory that is never touched costs nothing. The old slots are
    // still there while the new ones are filled.
    const double more = std::min({capacity * (capacity < 1e5 ? 3 : 1), most_items - capacity,
                                  (limit_bytes_ - bytes()) / (item_bytes + 8)});
    if (more < std::max(capacity / 8, 64.0)) return false;
    table.reserve(static_cast<std::size_t>(capacity + more));
    return true;
  };
  const std::size_t before = nodes_.capacity() + leaves_.capacity();
  return grow_table(nodes_, node_bytes) && grow_table(leaves_, leaf_bytes) &&
         nodes_.capacity() + leaves_.capacity() > before;
}

void NodeStore::mark(NodeId id, bool follows_memos, Marks& marks) const {
  if (id == 0 || std::exchange(marks.of(id), 1) != 0 || is_leaf(id)) return;
  for (const NodeId quarter : nodes_[id].key) mark(quarter, follows_memos, marks);
  if (follows_memos) mark(static_cast<NodeId>(nodes_[id].memo), true, marks);
}

bool NodeStore::collect(std::span<NodeId> roots, Memos memos) {
  const auto nodes_before = static_cast<double>(nodes_.size());
  const auto leaves_before = static_cast<double>(leaves_.size());
  Marks marks{std::vector<std::uint32_t>(nodes_.size()),
              std::vector<std::uint32_t>(leaves_.size())};
  for (const NodeId root : roots) {
    mark(root, memos == Memos::all, marks);
    if (memos == Memos::of_roots && !is_leaf(root))
      mark(static_cast<NodeId>(nodes_[root].memo), false, marks);
  }
  const auto number = [](std::vector<std::uint32_t>& table) {
    std::uint32_t kept = 0;
    for (std::uint32_t& entry : table) entry = entry == 0 ? 0 : ++kept;
    return static_cast<double>(kept);
  };
  const double nodes = number(marks.nodes);
  const double leaves = number(marks.leaves);
  const double free_bytes = limit_bytes_ - nodes * node_bytes - leaves * leaf_bytes;
  if (free_bytes < limit_bytes_ / 4 || std::max(nodes, leaves) > most_items * 3 / 4) return false;

  leaves_.compact(marks.leaves, [](const Leaf& leaf) { return hash_of(leaf.key); });
  nodes_.compact(marks.nodes, [&](Node& node) {
    for (NodeId& quarter : node.key) quarter = marks.new_id(quarter);
    const auto result = static_cast<NodeId>(node.memo);
    node.memo =
        result != 0 && marks.of(result) == 0 ? 0 : (node.memo - result) | marks.new_id(result);
    return hash_of(node.key);
  });
  for (NodeId& root : roots) root = marks.new_id(root);

  // What is free goes to the two tables in the proportion in which they were filled.
  const double scale = 0.8 * free_bytes / (nodes_before * node_bytes + leaves_before * leaf_bytes);
  const auto refit = [scale](auto& table, double before) {
    const double wanted =
        std::min(most_items, static_cast<double>(table.size()) + 128 + scale * before);
    const double ratio = wanted / static_cast<double>(table.capacity());
    if (ratio < 0.8) table.reserve(static_cast<std::size_t>(wanted));
  };
  refit(nodes_, nodes_before);
  refit(leaves_, leaves_before);
  return true;
}

NodeId NodeMaker::leaf(const LeafRows& rows) {
  std::uint32_t any = 0;
  for (const std::uint32_t row : rows) any |= row;
  if (any == 0) return 0;
  const std::uint32_t hash = NodeStore::hash_of(rows);
  while (true) {
    const NodeId id = store_.leaves_.intern(rows, hash, leaves_, is_shared_);
    if (id != 0) return id | NodeStore::leaf_flag;
    grow();
  }
}

void NodeMaker::grow() {
  if (is_shared_ || !store_.grow()) throw StoreIsFull{};
}

NodeId NodeMaker::after_growing(Quarters quarters) {
  while (true) {
    grow();
    const NodeId id = store_.nodes_.intern(quarters, NodeStore::hash_of(quarters), nodes_, false);
    if (id != 0) return id;
  }
}

}  // namespace tessarun::life
