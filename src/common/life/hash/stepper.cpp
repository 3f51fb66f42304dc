// HashLife (Gosper, 1984). The middle half of a node of side 2^n is decided for 2^(n - 2)
// generations by the node alone, so that result is kept with it. It comes from those of nine
// overlapping nodes of half the side, which are put together into four, and then from those of the
// four. For a shorter step, the nine only give their middles as they are.
//
// Nearly all the time goes to cache misses in the table of nodes. So the nodes of one level that
// lack a result go through those stages together, and their misses overlap.
//
// Threads all take the same step, and share the results. Each marks the large nodes that it is
// working on, and the others leave those until last (Weill's ABDADA, 1996).

#include "common/life/hash/stepper.hpp"

#include <algorithm>

namespace tessarun::life {
namespace {

/// Smaller nodes are done before sharing them, or keeping them through a collection, could pay.
constexpr int large_level = 9;
constexpr std::uint64_t busy_memo = ~std::uint64_t{0} << 32;
constexpr std::size_t nodes_between_polls = 1024;
constexpr std::size_t batch_size = 12;

class Stepper {
 public:
  Stepper(NodeStore& store, const StepSpec& spec, const std::function<bool()>& carry_on,
          std::vector<NodeId>& under_way)
      : store_(store),
        maker_(store, spec.is_alone),
        spec_(spec),
        carry_on_(carry_on),
        under_way_(under_way) {}

  Quadtree step(Quadtree tree) {
    // Light from the pattern must stay within the result.
    const int level = std::max(tree.level, spec_.exponent + 1) + 2;
    while (tree.level < level) tree = one_level_up(tree, store_, maker_);
    std::array<NodeId, 1> root{tree.root};
    advance(root, level);
    return trimmed({root[0], level - 1}, store_, maker_);
  }

 private:
  [[nodiscard]] std::uint64_t tag_at(int level) const {
    return 2 * std::min(spec_.exponent, level - 2) + spec_.parity + 1;
  }
  [[nodiscard]] std::atomic_ref<std::uint64_t> memo_of(NodeId id) const {
    return std::atomic_ref(store_.node(id).memo);
  }

  /// Replaces each node with its result.
  void advance(std::span<NodeId> nodes, int level) {
    const bool is_large = level >= large_level;
    if (is_large) under_way_.insert(under_way_.end(), nodes.begin(), nodes.end());
    if (is_large && !spec_.is_alone) compute_unclaimed(nodes, level);
    const std::uint64_t tag = tag_at(level);
    std::array<NodeId, batch_size> batch;
    std::array<NodeId*, 9 * batch_size> waiting;
    std::size_t size = 0;
    std::size_t waiting_count = 0;
    const auto flush = [&] {
      compute({batch.data(), std::exchange(size, 0)}, level);
      for (NodeId* id : std::span(waiting).first(std::exchange(waiting_count, 0)))
        *id = static_cast<NodeId>(memo_of(*id).load(std::memory_order_acquire));
    };
    for (NodeId& id : nodes) {
      const std::uint64_t memo = memo_of(id).load(std::memory_order_acquire);
      if (memo >> 32 == tag || id == 0) {
        id = static_cast<NodeId>(memo);
        continue;
      }
      waiting[waiting_count++] = &id;
      if (std::find(batch.begin(), batch.begin() + size, id) != batch.begin() + size) continue;
      batch[size++] = id;
      for (int at = 0; at < 4; ++at) store_.prefetch(store_.node(id).key[at]);
      if (size == batch_size) flush();
    }
    if (size > 0) flush();
  }

  void compute_unclaimed(std::span<const NodeId> nodes, int level) {
    const std::uint64_t tag = tag_at(level);
    constexpr std::size_t most = 2;  // More would leave the other threads too little.
    std::array<NodeId, batch_size> batch;
    std::size_t size = 0;
    for (const NodeId id : nodes) {
      std::uint64_t memo = memo_of(id).load(std::memory_order_acquire);
      if (id == 0 || memo >> 32 == tag || memo == busy_memo ||
          !memo_of(id).compare_exchange_strong(memo, busy_memo))
        continue;
      batch[size++] = id;
      if (size == most) compute({batch.data(), std::exchange(size, 0)}, level);
    }
    if (size > 0) compute({batch.data(), size}, level);
  }

  NodeId middle_of(const Quarters& quarters, int level) {
    if (level > Quadtree::lowest_level) {
      return maker_.node({store_.node(quarters[0]).key[3], store_.node(quarters[1]).key[2],
                          store_.node(quarters[2]).key[1], store_.node(quarters[3]).key[0]});
    }
    constexpr int half = leaf_side / 2;
    LeafRows rows{};
    for (int down = 0; down < 2; ++down) {
      const LeafRows& left = store_.leaf(quarters[2 * down]);
      const LeafRows& right = store_.leaf(quarters[2 * down + 1]);
      for (int row = 0; row < half; ++row) {
        const int from = row + (1 - down) * half;
        rows[down * half + row] = left[from] >> half | right[from] << half;
      }
    }
    return maker_.leaf(rows);
  }

  NodeId from_leaves(const Quarters& leaves) {
    LeafRows rows;
    spec_.kernel.step_leaves({&store_.leaf(leaves[0]), &store_.leaf(leaves[1]),
                              &store_.leaf(leaves[2]), &store_.leaf(leaves[3])},
                             1 << std::min(spec_.exponent, leaf_level - 1), spec_.sweeps, rows);
    return maker_.leaf(rows);
  }

  /// The 4 x 4 nodes within a node, as the nine squares of them that overlap.
  [[nodiscard]] std::array<Quarters, 9> parts_of(NodeId id) const {
    const Quarters& quarters = store_.node(id).key;
    const Quarters nw = store_.node(quarters[0]).key;
    const Quarters ne = store_.node(quarters[1]).key;
    const Quarters sw = store_.node(quarters[2]).key;
    const Quarters se = store_.node(quarters[3]).key;
    return {{nw,
             {nw[1], ne[0], nw[3], ne[2]},
             ne,
             {nw[2], nw[3], sw[0], sw[1]},
             {nw[3], ne[2], sw[1], se[0]},
             {ne[2], ne[3], se[0], se[1]},
             sw,
             {sw[1], se[0], sw[3], se[2]},
             se}};
  }

  /// The nine parts of each node, half way through its step.
  void half_way(std::span<const NodeId> batch, int level, NodeId* nines) {
    if (spec_.exponent < level - 2) {
      for (const NodeId id : batch) {
        for (const Quarters& part : parts_of(id)) *nines++ = middle_of(part, level - 1);
      }
      return;
    }
    std::array<Quarters, 5 * batch_size> keys;
    std::array<NodeId, 5 * batch_size> between;
    for (Quarters* key = keys.data(); const NodeId id : batch) {
      const std::array<Quarters, 9> parts = parts_of(id);
      for (const int at : {1, 3, 4, 5, 7}) *key++ = parts[at];
    }
    maker_.nodes({keys.data(), 5 * batch.size()}, between.data());
    for (std::size_t index = 0; index < batch.size(); ++index) {
      const Quarters& corners = store_.node(batch[index]).key;
      const NodeId* const five = &between[5 * index];
      std::ranges::copy(std::array{corners[0], five[0], corners[1], five[1], five[2], five[3],
                                   corners[2], five[4], corners[3]},
                        nines + 9 * index);
    }
    advance({nines, 9 * batch.size()}, level - 1);
  }

  void from_parts(std::span<const NodeId> batch, int level, NodeId* results) {
    const std::size_t count = batch.size();
    std::array<NodeId, 9 * batch_size> nines;
    half_way(batch, level, nines.data());
    std::array<Quarters, 4 * batch_size> keys;
    for (std::size_t at = 0; at < 4 * count; ++at) {
      const NodeId* const first = &nines[at / 4 * 9 + at % 4 + at % 4 / 2];
      keys[at] = {first[0], first[1], first[3], first[4]};
    }
    std::array<NodeId, 4 * batch_size> fours;
    maker_.nodes({keys.data(), 4 * count}, fours.data());
    advance({fours.data(), 4 * count}, level - 1);
    for (std::size_t at = 0; at < count; ++at) std::copy_n(&fours[4 * at], 4, keys[at].begin());
    maker_.nodes({keys.data(), count}, results);
  }

  void compute(std::span<const NodeId> batch, int level) {
    if ((unpolled_ += batch.size()) >= nodes_between_polls) {
      unpolled_ = 0;
      if (!carry_on_()) throw StepInterrupted{};
    }
    const std::size_t depth = under_way_.size();
    std::array<NodeId, batch_size> results;
    if (level > Quadtree::lowest_level) from_parts(batch, level, results.data());
    for (std::size_t at = 0; at < batch.size(); ++at) {
      if (level == Quadtree::lowest_level) results[at] = from_leaves(store_.node(batch[at]).key);
      memo_of(batch[at]).store(tag_at(level) << 32 | results[at], std::memory_order_release);
    }
    under_way_.resize(depth);
  }

  NodeStore& store_;
  NodeMaker maker_;
  StepSpec spec_;
  const std::function<bool()>& carry_on_;
  std::vector<NodeId>& under_way_;  ///< The large nodes in hand, and their parts that are done.
  std::size_t unpolled_ = 0;
};

}  // namespace

Quadtree stepped(Quadtree tree, NodeStore& store, const StepSpec& spec,
                 const std::function<bool()>& carry_on, std::vector<NodeId>& under_way) {
  return Stepper(store, spec, carry_on, under_way).step(tree);
}

}  // namespace tessarun::life
