#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "common/puzzle/batch/encoding.hpp"
#include "common/puzzle/batch/list_counter.hpp"
#include "common/system/isa.hpp"

namespace tessarun::puzzle::batch {

/// Counts the subtrees of one tree in batches, for one thread. Its states carry no path, which
/// keeps them narrow; the price is that a subtree is counted whole or not at all.
class BatchCounter {
 public:
  BatchCounter(const Catalogue& catalogue, Isa isa);

  /// Counts what lies below the last of `path`, which starts with the empty board and must leave a
  /// cell to fill. Gives up after about `node_limit` nodes.
  [[nodiscard]] Tally count(std::span<const Position> path, std::uint64_t node_limit);

 private:
  void prepare_for(std::span<const Position> path);

  const Catalogue& catalogue_;
  std::optional<ListCounter> wide_;
  Encoding encoding_;
  Isa isa_;
  int last_depth_;
  std::vector<Level> levels_;
  std::vector<Step> steps_;
  std::unique_ptr<Word[]> pools_;
};

}  // namespace tessarun::puzzle::batch
