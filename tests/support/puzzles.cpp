#include "support/puzzles.hpp"

#include <algorithm>

namespace tessarun::test {
namespace {

using puzzle::Puzzle;
using puzzle::Size;

bool fits(const Filling& board, Size size, const std::array<int, 5>& cell) {
  const int index = static_cast<int>(board.size());
  const int x = index % size.width;
  const int y = index / size.width;
  const auto [piece, north, east, south, west] = cell;
  return north == (y == 0 ? 0 : board[index - size.width][3]) &&
         west == (x == 0 ? 0 : board[index - 1][2]) && (east == 0) == (x == size.width - 1) &&
         (south == 0) == (y == size.height - 1);
}

void fill(const Puzzle& puzzle, Filling& board, std::vector<bool>& used,
          std::vector<Filling>& found) {
  if (board.size() == puzzle.pieces.size()) found.push_back(board);
  for (int piece = 0; piece < std::ssize(puzzle.pieces); ++piece) {
    const auto& sides = puzzle.pieces[piece];
    for (int turn = 0; turn < 4 && !used[piece]; ++turn) {
      const std::array<int, 5> cell{piece, sides[turn], sides[(turn + 1) % 4],
                                    sides[(turn + 2) % 4], sides[(turn + 3) % 4]};
      if (!fits(board, puzzle.size, cell)) continue;
      used[piece] = true;
      board.push_back(cell);
      fill(puzzle, board, used, found);
      board.pop_back();
      used[piece] = false;
    }
  }
}

Filling turned_clockwise(const Filling& board, Size size) {
  Filling turned;
  for (int x = 0; x < size.width; ++x) {
    for (int y = size.height - 1; y >= 0; --y) {
      const auto [piece, north, east, south, west] = board[y * size.width + x];
      turned.push_back({piece, west, north, east, south});
    }
  }
  return turned;
}

/// The pieces row by row, then the north colours, then the west colours.
std::vector<int> sort_key(const Filling& board) {
  std::vector<int> key;
  for (const int field : {0, 1, 4}) {
    for (const auto& cell : board) key.push_back(cell[field]);
  }
  return key;
}

bool is_smallest_form(const Filling& board, Size size) {
  const Filling quarter = turned_clockwise(board, size);
  const Filling half = turned_clockwise(quarter, size.transposed());
  if (sort_key(half) < sort_key(board)) return false;
  return size.width != size.height || (sort_key(board) < sort_key(quarter) &&
                                       sort_key(board) < sort_key(turned_clockwise(half, size)));
}

}  // namespace

Puzzle random_puzzle(Size size, int colours, KeyedRandom& random) {
  Puzzle result{size, std::vector<puzzle::Sides>(size.cells())};
  auto& pieces = result.pieces;
  const auto colour = [&] { return static_cast<puzzle::Colour>(1 + random.below(colours)); };
  for (int cell = 0; cell < size.cells(); ++cell) {
    if (cell % size.width > 0)
      pieces[cell][puzzle::west] = pieces[cell - 1][puzzle::east] = colour();
    if (cell >= size.width) {
      pieces[cell][puzzle::north] = pieces[cell - size.width][puzzle::south] = colour();
    }
  }
  for (int cell = size.cells() - 1; cell >= 0; --cell) {
    std::swap(pieces[cell], pieces[random.below(cell + 1)]);
    pieces[cell] = puzzle::turned(pieces[cell], random.below(4));
  }
  return result;
}

std::vector<Filling> all_fillings(const Puzzle& puzzle) {
  Filling board;
  std::vector<bool> used(puzzle.pieces.size());
  std::vector<Filling> found;
  fill(puzzle, board, used, found);
  return found;
}

std::vector<Filling> sorted_solutions(const Puzzle& puzzle) {
  std::vector<Filling> boards = all_fillings(puzzle);
  std::erase_if(boards,
                [&](const Filling& board) { return !is_smallest_form(board, puzzle.size); });
  std::ranges::sort(boards, {}, sort_key);
  return boards;
}

}  // namespace tessarun::test
