#include "common/life/partition.hpp"

#include <cmath>

namespace tessarun::life {
namespace {

/// The time of a cell update, where 1 is that in a block without borders.
///
/// A time block computes margins that shrink from its depth to nothing. A strip computes the rows
/// next to its halos apart, with margins of their own, to hide the exchange. A block waits for two
/// exchanges, and gathers its side columns a word from each row.
double cost_of(const Partition& partition, int deepest) {
  constexpr double side_column_cells = 64;
  constexpr double updates_in_an_exchange = 1.5e6;
  // Ranks that wait for their halos also wait for each other's hiccups.
  constexpr double lockstep = 1.02;
  const Box box = partition.box_of(0);
  const auto width = static_cast<double>(box.x.size());
  const auto height = static_cast<double>(box.y.size());
  const double depth = std::min<double>(deepest, height);
  const double margins = 1 + 2 * depth / width;
  const double exchange = updates_in_an_exchange / (width * height * depth);
  if (partition.columns == 1)
    return ((1 + 3 * depth / height) * margins + exchange) * partition.rows /
           partition.filled_rows();
  return ((1 + depth / height) * (margins + side_column_cells / width) + 2 * exchange) * lockstep;
}

}  // namespace

Partition Partition::of(const Box& frame, int ranks, Decomposition decomposition, int deepest) {
  Partition best{frame, 1, ranks};
  if (decomposition == Decomposition::strips || frame.empty()) return best;
  double least = decomposition == Decomposition::blocks ? HUGE_VAL : cost_of(best, deepest);
  for (int columns = 2; columns <= std::min<Coord>(ranks, frame.x.size() / 64); ++columns) {
    const Partition blocks{frame, columns, ranks / columns};
    if (ranks % columns != 0 || blocks.rows > frame.y.size() || cost_of(blocks, deepest) >= least)
      continue;
    best = blocks;
    least = cost_of(blocks, deepest);
  }
  return best;
}

Box Partition::box_of(int rank) const {
  const Range words = Range{0, frame.x.size() / 64}.part(rank % columns, columns);
  return {{frame.x.begin + 64 * words.begin,
           rank % columns == columns - 1 ? frame.x.end : frame.x.begin + 64 * words.end},
          frame.y.part(rank / columns, rows)};
}

std::optional<int> Partition::neighbour(int rank, int across, int down, const Grid& grid) const {
  const auto step = [](int place, int count, const Axis& axis) -> std::optional<int> {
    if (axis.edge != Edge::wrap && (place < 0 || place == count)) return std::nullopt;
    return (place + count) % count;
  };
  const auto column = step(rank % columns + across, columns, grid.x);
  const auto row = step(rank / columns + down, filled_rows(), grid.y);
  return column && row ? std::optional(*row * columns + *column) : std::nullopt;
}

}  // namespace tessarun::life
