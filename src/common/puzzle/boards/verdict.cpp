#include "common/puzzle/boards/verdict.hpp"

#include <fmt/ranges.h>

namespace tessarun::puzzle {
namespace {

/// Gives each unnumbered tile a piece that looks like it, while any is left. Hints choose first.
void number_tiles(Board& board, const Puzzle& puzzle, const Hints& hints) {
  std::vector<bool> is_taken(puzzle.pieces.size() + 1);
  const auto claim = [&](Board::Tile& tile, int piece) {
    if (tile.number != 0 || tile.is_empty() || is_taken[piece + 1] ||
        !turns_to_show(puzzle.pieces[piece], tile.sides))
      return;
    tile.number = piece + 1;
    is_taken[tile.number] = true;
  };
  for (const Board::Tile& tile : board.tiles)
    is_taken[tile.number < std::ssize(is_taken) ? tile.number : 0] = true;
  for (const auto& [cell, placement] : hints) claim(board.tiles[cell], placement.piece);
  for (Board::Tile& tile : board.tiles) {
    for (int piece = 0; piece < std::ssize(puzzle.pieces) && tile.number == 0; ++piece)
      claim(tile, piece);
  }
}

/// Empty if there is none.
std::string fault_of(const Board& board, int cell, const Puzzle& puzzle,
                     std::vector<bool>& is_seen) {
  const auto& [number, sides] = board.tiles[cell];
  if (number == 0)
    return fmt::format("no piece is left with the colours {}", fmt::join(sides, " "));
  if (number > std::ssize(puzzle.pieces)) return fmt::format("there is no piece {}", number);
  if (is_seen[number]) return fmt::format("piece {} is used again", number);
  is_seen[number] = true;
  if (!turns_to_show(puzzle.pieces[number - 1], sides))
    return fmt::format("piece {} cannot show {}", number, fmt::join(sides, " "));
  return rim_of(sides) == board.size.rim_at(cell)
             ? ""
             : fmt::format("the rim sides of piece {} are not the cell's", number);
}

}  // namespace

Verdict judge(Board& board, const Puzzle& puzzle, const Hints& hints) {
  Verdict verdict{.matched_edges = board.matched_edges()};
  for (const Board::Tile& tile : board.tiles) verdict.pieces_placed += tile.is_empty() ? 0 : 1;
  if (board.size != puzzle.size && (board.size != puzzle.size.transposed() || !hints.empty())) {
    verdict.faults = {fmt::format("the board is {}x{}, but the puzzle is {}x{}", board.size.width,
                                  board.size.height, puzzle.size.width, puzzle.size.height)};
    return verdict;
  }
  const auto add_fault = [&](int cell, const std::string& fault) {
    if (!fault.empty())
      verdict.faults.push_back(fmt::format("row {}, column {}: {}", cell / board.size.width + 1,
                                           cell % board.size.width + 1, fault));
  };
  number_tiles(board, puzzle, hints);
  std::vector<bool> is_seen(puzzle.pieces.size() + 1);
  for (int cell = 0; cell < board.size.cells(); ++cell) {
    if (!board.tiles[cell].is_empty()) add_fault(cell, fault_of(board, cell, puzzle, is_seen));
  }
  for (const auto& [cell, placement] : hints) {
    const Board::Tile hinted{placement.piece + 1,
                             turned(puzzle.pieces[placement.piece], placement.turns)};
    if (board.tiles[cell] != hinted)
      add_fault(cell, fmt::format("the hint asks for piece {} showing {}", hinted.number,
                                  fmt::join(hinted.sides, " ")));
  }
  verdict.is_solution = verdict.faults.empty() && verdict.pieces_placed == board.size.cells() &&
                        verdict.matched_edges == board.edges();
  return verdict;
}

}  // namespace tessarun::puzzle
