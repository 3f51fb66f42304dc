#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "common/base/isa.hpp"
#include "common/puzzle/batch/encoding.hpp"

namespace tessarun::puzzle::batch {

struct Tally {
  std::uint64_t nodes = 0;
  std::uint64_t pictures = 0;
  bool complete = true;
};

/// Counts the subtrees of one tree in batches. Its states carry no path, which keeps them narrow;
/// the price is that a subtree is counted whole or not at all. The board must not be a strip.
class BatchCounter {
 public:
  /// Scratch memory for one thread.
  using Pools = std::unique_ptr<Word[]>;

  BatchCounter(const Plan& plan, const Tree& tree, Isa isa);

  [[nodiscard]] Pools make_pools() const;

  /// Counts what lies below `position`, which has `depth` pieces placed and a cell left to fill.
  /// Gives up after about `node_limit` nodes.
  [[nodiscard]] Tally count(const Position& position, int depth, std::uint64_t node_limit,
                            const Pools& pools) const;

 private:
  Encoding encoding_;
  int last_depth_;
  std::ptrdiff_t pool_words_;
  std::vector<Level> levels_;
  std::vector<Step> steps_;
};

}  // namespace tessarun::puzzle::batch
