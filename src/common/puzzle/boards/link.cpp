#include "common/puzzle/boards/board_file.hpp"

#include <fmt/core.h>

#include <cctype>
#include <cmath>
#include <map>
#include <set>

#include "common/text/errors.hpp"
#include "common/text/text.hpp"

namespace tessarun::puzzle {
namespace {

constexpr std::string_view alphabet = "abcdefghijklmnopqrstuvwxyz";

/// The letters that a motifs_order gives to the default order's a, b, c and so on. The orders are
/// those of Jef Bucas's viewer, which takes any other name for the default.
std::string_view letters_in(std::string_view order) {
  if (order == "jef") return "aiqwemhpvdlgouckfntbjsrxyz";
  if (order == "marie" || order == "jblackwood") return "abjrfncksgodlthpemuiqvwxyz";
  return alphabet;
}

/// Empty if the link has no such parameter. As in the viewer, the last of a name counts.
std::string_view parameter(std::string_view link, std::string_view key) {
  const std::size_t start = link.rfind(key);
  if (start == std::string_view::npos) return {};
  link.remove_prefix(start + key.size());
  const auto is_letter = [](unsigned char letter) { return std::isalnum(letter) != 0; };
  return {link.begin(), std::ranges::find_if_not(link, is_letter)};
}

Board with_colours(Board board, std::string_view edges, std::string_view letters) {
  for (std::size_t index = 0; index < edges.size(); ++index)
    board.tiles[index / 4].sides[index % 4] = static_cast<Colour>(letters.find(edges[index]));
  return board;
}

/// Of the board's distinct tiles, those that are pieces.
std::size_t pieces_among(const std::set<Sides>& tiles, const Puzzle& puzzle) {
  std::set<Sides> found;
  for (const Sides& piece : puzzle.pieces) {
    if (tiles.contains(smallest_turn(piece))) found.insert(smallest_turn(piece));
  }
  return found.size();
}

std::set<Sides> distinct_tiles(const Board& board) {
  std::set<Sides> tiles;
  for (const Board::Tile& tile : board.tiles) {
    if (!tile.is_empty()) tiles.insert(smallest_turn(tile.sides));
  }
  return tiles;
}

/// For each of a link's colours, the piece file's, or -1.
using Renumbering = std::array<int, alphabet.size()>;

std::optional<Renumbering> extended(Renumbering colours, const Sides& tile, const Sides& piece) {
  for (int side = 0; side < 4; ++side) {
    int& colour = colours[tile[side]];
    if (colour < 0 && std::ranges::count(colours, piece[side]) == 0) colour = piece[side];
    if (colour != piece[side]) return std::nullopt;
  }
  return colours;
}

/// Backtracks to one that makes a piece of every tile, taking the most constrained tile first.
std::optional<Renumbering> completed(const Renumbering& colours, std::vector<Sides> tiles,
                                     const Puzzle& puzzle, int& steps_left) {
  if (tiles.empty()) return colours;
  const auto next = std::ranges::min_element(tiles, {}, [&](const Sides& sides) {
    return std::ranges::count_if(sides, [&](Colour colour) { return colours[colour] < 0; });
  });
  const Sides tile = *next;
  tiles.erase(next);
  std::set<Renumbering> choices;
  for (const Sides& piece : puzzle.pieces) {
    for (int turns = 0; turns < 4; ++turns) {
      if (const auto choice = extended(colours, tile, turned(piece, turns)))
        choices.insert(*choice);
    }
  }
  for (const Renumbering& choice : choices) {
    if (--steps_left < 0) break;
    if (const auto found = completed(choice, tiles, puzzle, steps_left)) return found;
  }
  return std::nullopt;
}

/// Piece files of one puzzle number its colours in many ways. A sparse board would fit by chance,
/// and one with only some foreign tiles is simply wrong, so both are left alone.
void renumber_colours(Board& board, const Puzzle& puzzle) {
  const std::set<Sides> tiles = distinct_tiles(board);
  if (2 * tiles.size() <= puzzle.pieces.size() || tiles.size() > puzzle.pieces.size() ||
      2 * pieces_among(tiles, puzzle) >= tiles.size())
    return;
  Renumbering start{};
  std::fill(start.begin() + 1, start.end(), -1);
  int steps_left = 20'000;
  const auto colours = completed(start, {tiles.begin(), tiles.end()}, puzzle, steps_left);
  if (!colours) return;
  for (Board::Tile& tile : board.tiles) {
    for (Colour& colour : tile.sides) colour = static_cast<Colour>((*colours)[colour]);
  }
}

/// Three digits a cell, from 1, or from 0 if just one piece has 000. As in the viewer, a number
/// that comes twice is a conflict, but otherwise the colours decide, as public labels can be wrong.
void take_numbers(Board& board, std::string_view digits, const Puzzle* puzzle) {
  std::multimap<int, Board::Tile*> labels;
  for (std::size_t cell = 0; cell < std::min(board.tiles.size(), digits.size() / 3); ++cell) {
    const auto label = integer_within(digits.substr(3 * cell, 3), 0, 999);
    if (label && !board.tiles[cell].is_empty()) labels.emplace(*label, &board.tiles[cell]);
  }
  const int shift = labels.count(0) == 1 ? 1 : 0;
  for (const auto& [label, tile] : labels) {
    const int number = label + shift;
    if (number == 0) continue;
    if (puzzle == nullptr || labels.count(label) > 1 ||
        (number <= std::ssize(puzzle->pieces) &&
         turns_to_show(puzzle->pieces[number - 1], tile->sides)))
      tile->number = number;
  }
}

}  // namespace

bool is_link(std::string_view text) {
  return text.find("board_edges=") != std::string_view::npos ||
         text.find("bucas.name/#puzzle=") != std::string_view::npos;
}

Board board_of_link(std::string_view link, const std::string& name, const Puzzle* puzzle) {
  const std::string_view edges = parameter(link, "board_edges=");
  if (edges.empty())
    throw InputError(name,
                     "it has no board_edges; open it in the viewer, and copy the full address");
  const auto side_in = [&](std::string_view key) {
    const std::string square = std::to_string(std::lround(std::sqrt(edges.size()) / 2));
    const std::string_view given = parameter(link, key);
    return integer_within(given.empty() ? square : given, 1, max_board_side).value_or(0);
  };
  Board board{{side_in("board_w="), side_in("board_h=")}};
  if (std::ssize(edges) != 4L * board.size.cells() ||
      edges.find_first_not_of(alphabet) != std::string_view::npos) {
    throw InputError(name,
                     fmt::format("board_edges must be four small letters for each of the board_w x "
                                 "board_h cells, but has {}; the link may be cut short",
                                 counted(edges.size(), "character")));
  }
  board.tiles.resize(board.size.cells());
  board = with_colours(board, edges, letters_in(parameter(link, "motifs_order=")));
  if (puzzle != nullptr) {
    // The piece file may be in the link's own order.
    const Board as_written = with_colours(board, edges, alphabet);
    if (pieces_among(distinct_tiles(as_written), *puzzle) >
        pieces_among(distinct_tiles(board), *puzzle))
      board = as_written;
    renumber_colours(board, *puzzle);
  }
  take_numbers(board, parameter(link, "board_pieces="), puzzle);
  return board;
}

}  // namespace tessarun::puzzle
