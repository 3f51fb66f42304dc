#include "common/life/cell_summary.hpp"

namespace tessarun::life {

void CellSummary::add(const RowPiece& row, Detail detail) {
  population += row.population();
  if (detail == Detail::population) return;
  live.include({row.live_cells(), {row.y, row.y + 1}});
  if (detail == Detail::extent) return;
  const std::uint64_t row_key = key_of_row(row.y);
  for (Coord index = 0; index < row.words(); ++index)
    checksum += hash_of_word(row_key, row.x + 64 * index, row.word(index));
}

void CellSummary::merge(const CellSummary& other) {
  population += other.population;
  checksum += other.checksum;
  live.include(other.live);
}

}  // namespace tessarun::life
