#include "common/puzzle/boards/board.hpp"

namespace tessarun::puzzle {

const Board::Tile* Board::neighbour(int cell, int side) const {
  if ((size.rim_at(cell) >> side & 1U) != 0) return nullptr;
  const Tile& other = tiles[size.beside(cell, side)];
  return other.is_empty() ? nullptr : &other;
}

bool Board::is_wrong(int cell, int side) const {
  if (tiles[cell].is_empty()) return false;
  const Colour colour = tiles[cell].sides[side];
  if ((colour == rim) != ((size.rim_at(cell) >> side & 1U) != 0)) return true;
  const Tile* other = neighbour(cell, side);
  return other != nullptr && other->sides[(side + 2) & 3] != colour;
}

int Board::matched_edges() const {
  int matched = 0;
  for (int cell = 0; cell < size.cells(); ++cell) {
    for (const Side side : {east, south}) {
      matched += static_cast<int>(!tiles[cell].is_empty() && neighbour(cell, side) != nullptr &&
                                  !is_wrong(cell, side));
    }
  }
  return matched;
}

Board Board::turned_by(int turns) const {
  if ((turns & 3) == 0) return *this;
  Board board{size.transposed(), tiles};
  for (int cell = 0; cell < size.cells(); ++cell)
    board.tiles[size.cell_after_turn(cell)] = {tiles[cell].number, turned(tiles[cell].sides, 1)};
  return board.turned_by(turns - 1);
}

}  // namespace tessarun::puzzle
