#include "common/puzzle/batch/counter.hpp"

#include <algorithm>
#include <array>
#include <cassert>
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

// The pools are not cleared: lanes beyond a pool's top are masked out, and any bits index within
// the tables.
BatchCounter::BatchCounter(const Catalogue& catalogue, Isa isa)
    : encoding_(catalogue),
      isa_(isa),
      last_depth_(static_cast<int>(catalogue.cells().size()) - 1),
      levels_(last_depth_),
      steps_(last_depth_),
      pools_(std::make_unique_for_overwrite<Word[]>(catalogue.cells().size() *
                                                    largest_shape.words() * pool_stride)) {}

void BatchCounter::prepare_for(std::span<const Position> path) {
  if (encoding_.covers(path.back())) return;
  encoding_.fit_to(path);
  if (levels_.front().shape == encoding_.shape()) return;
  for (int depth = 0; depth < last_depth_; ++depth) {
    levels_[depth] = encoding_.level(depth);
    steps_[depth] = step_for(levels_[depth], isa_);
  }
}

Tally BatchCounter::count(std::span<const Position> path, std::uint64_t node_limit) {
  assert(!path.empty() && std::ssize(path) <= last_depth_ + 1);
  prepare_for(path);
  const std::ptrdiff_t pool_words = std::ptrdiff_t{encoding_.shape().words()} * pool_stride;
  int depth = static_cast<int>(path.size()) - 1;
  Tally tally;
  if (!encoding_.encode(path.back(), depth, &pools_[depth * pool_words])) return tally;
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
      encoding_.forget();  // The next subtrees lie deeper, and may do with narrower states.
      tally.complete = false;
      return tally;
    } else {
      const int first = std::max(0, sizes[depth] - batch_size);
      tally.nodes += sizes[depth] - first;
      // The last pool is only counted, so each step may overwrite it.
      tally.pictures += std::exchange(sizes[last_depth_], 0);
      Word* const pool = &pools_[depth * pool_words];
      const PoolSizes after = steps_[depth](levels_[depth], pool, pool + pool_words, first,
                                            {sizes[depth], sizes[depth + 1]});
      sizes[depth] = after.parents;
      sizes[depth + 1] = after.children;
      assert(after.children <= 2 * batch_size);
    }
  }
  // A state with a candidate for the last cell has exactly one: the last piece, a corner.
  tally.pictures += sizes[last_depth_];
  tally.nodes += tally.pictures;
  return tally;
}

}  // namespace tessarun::puzzle::batch
