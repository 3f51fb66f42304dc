#include "common/puzzle/batch/counter.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace tessarun::puzzle::batch {
namespace {

Step step_for(const Level& level, [[maybe_unused]] Isa isa) {
#ifdef __x86_64__
  if (isa == Isa::avx512) return avx512_step(level);
  if (isa == Isa::avx2) return avx2_step(level);
#endif
  return portable_step(level);
}

}  // namespace

BatchCounter::BatchCounter(const Plan& plan, const Tree& tree, Isa isa)
    : encoding_(plan, tree),
      last_depth_(tree.size.cells() - 1),
      pool_words_(std::ptrdiff_t{encoding_.shape().words()} * pool_stride) {
  for (int depth = 0; depth < last_depth_; ++depth) {
    levels_.push_back(encoding_.level(depth));
    steps_.push_back(step_for(levels_.back(), isa));
  }
}

// Not cleared: lanes beyond a pool's top are masked out, and any bits index within the tables.
BatchCounter::Pools BatchCounter::make_pools() const {
  return std::make_unique_for_overwrite<Word[]>((last_depth_ + 1) * pool_words_);
}

Tally BatchCounter::count(const Position& position, int depth, std::uint64_t node_limit,
                          const Pools& pools) const {
  Tally tally;
  if (!encoding_.encode(position, depth, &pools[depth * pool_words_])) return tally;
  std::array<int, max_cells> sizes{};
  sizes[depth] = 1;

  // Only full batches are worked on, deepest first, except in the shallowest pool that holds any
  // state: nothing more will come to fill that one.
  int shallowest = depth;
  while (shallowest < last_depth_) {
    if (depth + 1 < last_depth_ && sizes[depth + 1] >= batch_size) {
      ++depth;
    } else if (depth > shallowest && sizes[depth] < batch_size) {
      --depth;
    } else if (sizes[depth] == 0) {
      depth = ++shallowest;
    } else if (tally.nodes > node_limit) {
      tally.complete = false;
      return tally;
    } else {
      const int first = std::max(0, sizes[depth] - batch_size);
      tally.nodes += sizes[depth] - first;
      // The last pool is only counted, so each step may overwrite it.
      tally.pictures += std::exchange(sizes[last_depth_], 0);
      Word* const pool = &pools[depth * pool_words_];
      const PoolSizes after = steps_[depth](levels_[depth], pool, pool + pool_words_, first,
                                            {sizes[depth], sizes[depth + 1]});
      sizes[depth] = after.parents;
      sizes[depth + 1] = after.children;
    }
  }
  // A state with a candidate for the last cell has exactly one: the last piece, a corner.
  tally.pictures += sizes[last_depth_];
  tally.nodes += tally.pictures;
  return tally;
}

}  // namespace tessarun::puzzle::batch
