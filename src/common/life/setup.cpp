#include "common/life/setup.hpp"

#include <cmath>

#include "common/life/hash/node_store.hpp"
#include "common/life/seams.hpp"
#include "common/life/sparse/tile_band.hpp"

namespace tessarun::life {

std::string_view name_of(EngineKind kind) {
  constexpr std::array<std::string_view, 3> names{"dense", "tiles", "hash"};
  return names.at(static_cast<std::size_t>(kind));
}

RulePair Setup::rules_from(std::uint64_t generation) const {
  const RulePair pair = is_b0_literal ? RulePair{rule, rule} : without_b0(rule);
  return {pair[generation % 2], pair[1 - generation % 2]};
}

Setup Setup::untwisted() const {
  Setup plain = *this;
  constexpr Coord margins = 2 * Seams::greatest_depth;
  if (grid.is_twisted())
    plain.grid = Grid::with(Edge::dead, grid.x.size + margins, grid.y.size + margins);
  return plain;
}

double Setup::bytes_for(EngineKind engine, const Box& live, double patches) const {
  if (engine == EngineKind::hash) return 2 * patches * InternTable<Leaf>::bytes_per_item;
  constexpr double tiles_per_patch = 1.5;
  if (engine == EngineKind::tiles)
    return patches * tiles_per_patch * (TileBand::bytes_per_tile + sizeof(TileResult)) / ranks;
  const Setup plain = untwisted();
  return plain.bytes_per_rank(plain.partition_of(plain.frame_around(live)));
}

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

int Setup::deepest_halo(const Partition& partition) const {
  if (method == Method::reference) return 1;
  const bool has_halos = partition.filled_rows() > 1 || grid.y.edge == Edge::wrap;
  int depth = static_cast<int>(std::min<Coord>(
      max_depth, has_halos ? partition.frame.y.size() / partition.filled_rows() : max_depth));
  while (depth > 1 && bytes_per_rank(partition, depth) > memory_limit_bytes) --depth;
  return depth;
}

int Setup::depth_on(const Partition& partition) const {
  const int deepest = deepest_halo(partition);
  if (wanted_depth > 0 || deepest == 1) return std::clamp(wanted_depth, 1, deepest);
  return best_depth({.grid = grid,
                     .box = partition.box_of(0),
                     .depth = deepest,
                     .threads = threads,
                     .has_side_halos = partition.columns > 1},
                    isa, partition.has_remote_halos());
}

int Setup::blocks_per_tally(const Partition& partition, int depth) const {
  if (grid.can_grow()) return 1;
  // Some hundredths of a second.
  const double updates = (method == Method::tuned ? 5e9 : 1e7) * threads;
  return static_cast<int>(std::clamp(updates / (partition.box_of(0).area() * depth), 1.0, 64.0));
}

int Setup::slices_per_block(const Partition& partition, int depth) const {
  return static_cast<int>(
      std::ceil(partition.box_of(0).area() * depth / (slice_updates * threads)));
}

double Setup::bytes_per_rank(const Partition& partition, int depth) const {
  const auto [columns, rows] = partition.box_of(0);
  const Coord row_bytes =
      (method == Method::tuned ? divide_up(columns.size(), 8) : columns.size()) +
      (partition.columns > 1 ? 32 : 0);
  constexpr double map_bytes_per_row = 3.0 * sizeof(Range) / slab_rows;
  return 2 * Box{{0, row_bytes}, rows.grown(depth)}.area() +
         map_bytes_per_row * static_cast<double>(rows.size());
}

}  // namespace tessarun::life
