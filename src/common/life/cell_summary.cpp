#include "common/life/cell_summary.hpp"

#include "common/math/random.hpp"

namespace tessarun::life {

void CellSummary::add(const RowPiece& row) {
  population += row.population();
  live.include({row.live_cells(), {row.y, row.y + 1}});
  const std::uint64_t row_key = KeyedRandom(row.y).next();
  for (Coord index = 0; index < row.words(); ++index) {
    const std::uint64_t word = row.word(index);
    if (word != 0) checksum += KeyedRandom(row_key + row.x + 64 * index, {word}).next();
  }
}

void CellSummary::merge(const CellSummary& other) {
  population += other.population;
  checksum += other.checksum;
  live.include(other.live);
}

}  // namespace tessarun::life
