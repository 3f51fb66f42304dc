#include "common/life/setup.hpp"

namespace tessarun::life {
namespace {

// About a tenth of a second of one core.
constexpr double longest_block_updates = 3e10;
// Shallower blocks wait for memory.
constexpr int shallowest_fast_depth = 16;

}  // namespace

Box Setup::frame_around(const Box& live) const {
  // Room in proportion to the pattern keeps the total cost of moving to larger frames small.
  const auto padded = [](Range range) { return range.grown(4 * max_depth + range.size() / 8); };
  // Whole words, counted from 0, keep checksums and pieces aligned from one frame to the next.
  const Range x = padded(live.x);
  return grid.whole_or({{x.begin & ~Coord{63}, (x.end + 63) & ~Coord{63}}, padded(live.y)});
}

bool Setup::has_room(const Box& frame, const Box& live) const {
  return frame.contains(grid.whole_or({live.x.grown(2 * max_depth), live.y.grown(2 * max_depth)}));
}

int Setup::deepest_halo(const Box& frame) const {
  if (method == Method::reference) return 1;
  const bool has_halos = owners(frame) > 1 || grid.y.edge == Edge::wrap;
  int depth = static_cast<int>(
      std::min<Coord>(max_depth, has_halos ? frame.y.size() / owners(frame) : max_depth));
  while (depth > 1 && bytes_per_rank(frame, depth) > memory_limit_bytes) --depth;
  return depth;
}

int Setup::depth_on(const Box& frame) const {
  const int deepest = deepest_halo(frame);
  if (wanted_depth > 0 || deepest == 1) return std::clamp(wanted_depth, 1, deepest);
  const Box strip{frame.x, rows_of(0, frame)};
  const double prompt_depth =
      std::max<double>(longest_block_updates * threads / strip.area(), shallowest_fast_depth);
  return best_depth({.rule = rule,
                     .grid = grid,
                     .box = strip,
                     .depth = static_cast<int>(std::min<double>(deepest, prompt_depth)),
                     .threads = threads},
                    isa, owners(frame) > 1);
}

int Setup::blocks_per_tally(const Box& frame, int depth) const {
  if (grid.can_grow()) return 1;
  // Some hundredths of a second.
  const double updates = (method == Method::tuned ? 5e9 : 1e7) * threads;
  return static_cast<int>(
      std::clamp(updates / (Box{frame.x, rows_of(0, frame)}.area() * depth), 1.0, 64.0));
}

bool Setup::has_slow_blocks(const Box& frame) const {
  return Box{frame.x, rows_of(0, frame)}.area() * max_depth > longest_block_updates * threads / 2;
}

double Setup::bytes_per_rank(const Box& frame, int depth) const {
  const Coord row_bytes = method == Method::tuned ? divide_up(frame.x.size(), 8) : frame.x.size();

  const Range rows = rows_of(0, frame);
  constexpr double map_bytes_per_row = 3.0 * sizeof(Range) / slab_rows;
  return 2 * Box{{0, row_bytes}, rows.grown(depth)}.area() +
         map_bytes_per_row * static_cast<double>(rows.size());
}

}  // namespace tessarun::life
