#pragma once

#include <array>
#include <cstdint>

#include "common/puzzle/puzzle.hpp"

namespace tessarun::puzzle::batch {

struct Tally {
  std::uint64_t nodes = 0;
  std::uint64_t pictures = 0;
  bool complete = true;
};

/// Tables that are made this many pieces above a subtree serve dozens of its relatives.
inline constexpr int most_spare_pieces = 4;

/// By depth.
using PoolTops = std::array<int, max_cells + 1>;

/// Empties the pools from `depth` to just above `end`, unless `tally` passes `node_limit` first.
/// `step(depth, first)` works on a pool from `first` to its top, and moves both tops.
///
/// Only full batches are worked on, deepest first, except in the shallowest pool that holds
/// anything: nothing more will come to fill that one. So a step adds to less than a batch.
template <class Step>
void drain(const PoolTops& tops, int depth, int end, int batch, Tally& tally,
           std::uint64_t node_limit, Step step) {
  int shallowest = depth;
  while (shallowest < end) {
    if (depth + 1 < end && tops[depth + 1] >= batch) {
      ++depth;
    } else if (depth > shallowest && tops[depth] < batch) {
      --depth;
    } else if (tops[depth] == 0) {
      depth = ++shallowest;
    } else if (tally.nodes > node_limit) {
      tally.complete = false;
      return;
    } else {
      step(depth, std::max(0, tops[depth] - batch));
    }
  }
}

}  // namespace tessarun::puzzle::batch
