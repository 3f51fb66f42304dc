#include "worker/life/sparse_engine.hpp"

#include <set>

namespace tessarun::worker {

Bytes SparseEngine::copy(const life::Box& box) {
  Bytes batch;
  for_each_piece(stamps_in(box), setup().grid.left(), box,
                 [&](const life::RowPiece& piece) { append_piece(batch, piece); });
  return batch;
}

std::vector<life::Coord> SparseEngine::live_bands(life::Range rows, life::Coord height) {
  std::set<life::Coord> bands;
  life::Coord top = 0;
  std::uint32_t seen = 0;  // The rows from there.
  stamps_in({life::whole_plane.x, rows})([&](const life::Stamp& stamp) {
    if (std::exchange(top, stamp.y) != stamp.y) seen = 0;
    for (int row = 0; row < std::ssize(stamp.rows); ++row) {
      if (stamp.rows[row] == 0 || (seen >> row & 1) != 0 || !rows.contains(top + row)) continue;
      seen |= 1U << row;
      bands.insert(bands.end(), (top + row - rows.begin) / height);
    }
  });
  return {bands.begin(), bands.end()};
}

}  // namespace tessarun::worker
