#pragma once

#include <new>
#include <span>

#include "common/life/geometry.hpp"
#include "common/life/hash/intern_table.hpp"
#include "common/life/sparse/kernel.hpp"

namespace tessarun::life {

/// A square of cells. Equal squares have the same id, and 0 is empty space of any size.
using NodeId = std::uint32_t;
/// NW, NE, SW, SE.
using Quarters = std::array<NodeId, 4>;

struct alignas(32) Node {
  Quarters key;
  /// Its middle at some later time in the low half, and in the high half a tag that says when, or
  /// 0.
  std::uint64_t memo = 0;
  std::uint64_t population = 0;  ///< 0 until it is counted.
};

struct alignas(64) Leaf {
  LeafRows key;
};

/// Thrown by a NodeMaker whose store must grow or be collected.
struct StoreIsFull : std::bad_alloc {};

/// All the nodes of HashLife, within a limit of memory.
class NodeStore {
 public:
  /// What a collection keeps besides the cells of its roots.
  enum class Memos : std::uint8_t { all, of_roots, none };

  explicit NodeStore(double limit_bytes) : limit_bytes_(limit_bytes) {}

  [[nodiscard]] static bool is_leaf(NodeId id) { return (id & leaf_flag) != 0; }
  [[nodiscard]] Node& node(NodeId id) const { return nodes_[id]; }
  [[nodiscard]] const LeafRows& leaf(NodeId id) const { return leaves_[id & ~leaf_flag].key; }
  void prefetch(NodeId id) const {
    if (!is_leaf(id)) return __builtin_prefetch(&node(id));
    __builtin_prefetch(&leaf(id).front());
    __builtin_prefetch(&leaf(id).back());
  }
  [[nodiscard]] double bytes() const;

  /// Makes room in the tables that are full. Returns false if none is, or if the limit leaves too
  /// little.
  [[nodiscard]] bool grow();

  /// Drops all that `roots` do not lead to, and gives those their new ids. Returns false, and does
  /// nothing, unless that frees a quarter of the memory.
  [[nodiscard]] bool collect(std::span<NodeId> roots, Memos memos);

 private:
  friend class NodeMaker;
  struct Marks;

  static constexpr NodeId leaf_flag = 1U << 31;

  [[nodiscard]] static std::uint64_t folded(std::uint64_t a, std::uint64_t b) {
    const Count product = Count{a} * b;
    return static_cast<std::uint64_t>(product >> 64) ^ static_cast<std::uint64_t>(product);
  }
  [[nodiscard]] static std::uint32_t hash_of(const Quarters& key) {
    const std::uint64_t top = std::uint64_t{key[1]} << 32 | key[0];
    const std::uint64_t bottom = std::uint64_t{key[3]} << 32 | key[2];
    return static_cast<std::uint32_t>(
        folded(top ^ 0x9e3779b97f4a7c15, bottom ^ 0xc2b2ae3d27d4eb4f) * 0xbf58476d1ce4e5b9 >> 32);
  }
  [[nodiscard]] static std::uint32_t hash_of(const LeafRows& key);

  void mark(NodeId id, bool follows_memos, Marks& marks) const;

  InternTable<Node> nodes_;
  InternTable<Leaf> leaves_;
  double limit_bytes_;
};

/// One thread's means to make nodes. It must end before a collection.
class NodeMaker {
 public:
  /// One that is not alone cannot grow the store.
  NodeMaker(NodeStore& store, bool is_alone) : store_(store), is_shared_(!is_alone) {}
  NodeMaker(const NodeMaker&) = delete;
  NodeMaker& operator=(const NodeMaker&) = delete;
  ~NodeMaker() {
    store_.nodes_.take_back(nodes_);
    store_.leaves_.take_back(leaves_);
  }

  // These throw StoreIsFull, and may move the store's nodes and leaves.
  NodeId node(const Quarters& quarters) { return node(quarters, NodeStore::hash_of(quarters)); }
  NodeId leaf(const LeafRows& rows);

  /// Many at once, so that their cache misses overlap.
  [[gnu::always_inline]] void nodes(std::span<const Quarters> keys, NodeId* ids) {
    for (std::size_t at = 0; at < keys.size(); ++at)
      store_.nodes_.prefetch(ids[at] = NodeStore::hash_of(keys[at]));
    for (std::size_t at = 0; at < keys.size(); ++at) store_.nodes_.prefetch_item(ids[at]);
    for (std::size_t at = 0; at < keys.size(); ++at) ids[at] = node(keys[at], ids[at]);
  }

 private:
  [[gnu::always_inline]] NodeId node(const Quarters& quarters, std::uint32_t hash) {
    if ((quarters[0] | quarters[1] | quarters[2] | quarters[3]) == 0) return 0;
    const NodeId id = store_.nodes_.intern(quarters, hash, nodes_, is_shared_);
    return id != 0 ? id : after_growing(quarters);
  }
  void grow();
  [[gnu::noinline]] NodeId after_growing(Quarters quarters);

  NodeStore& store_;
  bool is_shared_;
  Allotment nodes_;
  Allotment leaves_;
};

}  // namespace tessarun::life
