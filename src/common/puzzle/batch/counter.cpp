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

/// From this many pieces left, lists of candidates beat the states of layout.hpp.
int fewest_pieces_for_lists(Isa isa) {
  if (isa == Isa::avx512) return 150;
  return isa == Isa::avx2 ? 68 : 48;
}

}  // namespace

// The pools are not cleared: lanes beyond a pool's top are masked out, and any bits index within
// the tables.
BatchCounter::BatchCounter(const Catalogue& catalogue, Isa isa)
    : catalogue_(catalogue),
      encoding_(catalogue),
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
  const int depth = static_cast<int>(path.size()) - 1;
  if (last_depth_ + 1 - depth >= fewest_pieces_for_lists(isa_) &&
      std::ranges::max(path.back().copies_left) == 1) {
    if (!wide_) wide_.emplace(catalogue_, isa_);
    return wide_->count(path, node_limit);
  }
  prepare_for(path);
  const std::ptrdiff_t pool_words = std::ptrdiff_t{encoding_.shape().words()} * pool_stride;
  Tally tally;
  if (!encoding_.encode(path.back(), depth, &pools_[depth * pool_words])) return tally;
  PoolTops sizes{};
  sizes[depth] = 1;
  drain(sizes, depth, last_depth_, batch_size, tally, node_limit, [&](int at, int first) {
    tally.nodes += sizes[at] - first;
    // The last pool is only counted, so each step may overwrite it.
    tally.pictures += std::exchange(sizes[last_depth_], 0);
    Word* const pool = &pools_[at * pool_words];
    const PoolSizes after =
        steps_[at](levels_[at], pool, pool + pool_words, first, {sizes[at], sizes[at + 1]});
    sizes[at] = after.parents;
    sizes[at + 1] = after.children;
    assert(after.children <= 2 * batch_size);
  });
  if (!tally.complete) {
    encoding_.forget();  // The next subtrees lie deeper, and may do with narrower states.
    return tally;
  }
  // A state with a candidate for the last cell has exactly one: the last piece, a corner.
  tally.pictures += sizes[last_depth_];
  tally.nodes += tally.pictures;
  return tally;
}

}  // namespace tessarun::puzzle::batch
