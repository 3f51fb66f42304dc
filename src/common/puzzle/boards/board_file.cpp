#include "common/puzzle/boards/board_file.hpp"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "common/io/files.hpp"
#include "common/text/errors.hpp"
#include "common/text/text.hpp"
#include "common/text/word_lines.hpp"

namespace tessarun::puzzle {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t largest_file_bytes = std::size_t{4} << 30;
constexpr std::size_t longest_board_text = std::size_t{16} << 20;
constexpr std::string_view link_mark = "board_edges=";

/// Empty if the link has no such parameter.
std::string_view parameter(std::string_view link, std::string_view name) {
  const std::size_t start = link.find(name);
  if (start == std::string_view::npos) return {};
  link.remove_prefix(start + name.size());
  return link.substr(0, link.find_first_of("&\"'>) \t\r\n"));
}

Board board_of_link(std::string_view link, const fs::path& name) {
  const std::string_view letters = parameter(link, link_mark);
  const std::string square_side =
      std::to_string(std::lround(std::sqrt(static_cast<double>(letters.size())) / 2));
  const auto side_in = [&](std::string_view key) {
    return integer_within(parameter(link, key).empty() ? square_side : parameter(link, key), 1,
                          max_board_side)
        .value_or(0);
  };
  Board board{{side_in("board_w="), side_in("board_h=")}};
  if (letters.empty() || std::ssize(letters) != 4L * board.size.cells() ||
      letters.find_first_not_of("abcdefghijklmnopqrstuvwxyz") != std::string_view::npos) {
    throw InputError(name,
                     fmt::format("board_edges must be four small letters for each of the board_w x "
                                 "board_h cells, but has {}; the link may be cut short",
                                 counted(letters.size(), "character")));
  }
  board.tiles.resize(board.size.cells());
  for (std::size_t index = 0; index < letters.size(); ++index)
    board.tiles[index / 4].sides[index % 4] = static_cast<Colour>(letters[index] - 'a');
  return board;
}

std::optional<Board::Tile> tile_of(const nlohmann::json& cell) {
  if (cell.is_null()) return Board::Tile{};
  const auto is_within = [](const nlohmann::json& value, int highest) {
    return value.is_number_unsigned() && value <= highest;
  };
  if (!cell.is_array() || cell.size() != 5 || !is_within(cell[0], max_board_side * max_board_side))
    return std::nullopt;
  Board::Tile tile{cell[0]};
  for (int side = 0; side < 4; ++side) {
    if (!is_within(cell[side + 1], 255)) return std::nullopt;
    tile.sides[side] = cell[side + 1];
  }
  return tile;
}

std::optional<Board> board_of_json(std::string_view text) {
  const auto document = nlohmann::json::parse(text, nullptr, false);
  const nlohmann::json::json_pointer in_record("/result/board");
  const nlohmann::json& rows =
      document.is_object() && document.contains(in_record) ? document[in_record] : document;
  if (!rows.is_array() || rows.empty() || !rows[0].is_array() || rows[0].empty() ||
      std::max(rows.size(), rows[0].size()) > max_board_side)
    return std::nullopt;
  Board board{{static_cast<int>(rows[0].size()), static_cast<int>(rows.size())}};
  for (const nlohmann::json& row : rows) {
    if (!row.is_array() || row.size() != rows[0].size()) return std::nullopt;
    for (const nlohmann::json& cell : row) {
      const auto tile = tile_of(cell);
      if (!tile) return std::nullopt;
      board.tiles.push_back(*tile);
    }
  }
  return board;
}

Board board_of_owen(std::string_view text, const fs::path& name, PieceList pieces) {
  const std::vector<WordLine> lines = split_into_word_lines(text, name);
  if (lines.empty() || lines[0].words.size() != 2 ||
      (lines.size() > 1 && lines[1].words.size() != 3)) {
    throw InputError(name,
                     "this is no board; give tessarun's JSON lines, an e2.bucas.name link, or "
                     "`rows columns` and then `row column turns` for each piece");
  }
  if (pieces.puzzle == nullptr)
    throw InputError(name, "this form has no colours; give --pieces FILE");
  const auto number = [&](const WordLine& line, std::size_t index, int lowest, int highest) {
    const auto value = index < line.words.size() && line.words.size() <= 3
                           ? integer_within(line.words[index], lowest, highest)
                           : std::nullopt;
    if (!value)
      throw InputError(name, line.number,
                       fmt::format("value {} of at most three must be a whole number from {} to {}",
                                   index + 1, lowest, highest));
    return *value;
  };
  Board board{{number(lines[0], 1, 1, max_side), number(lines[0], 0, 1, max_side)}};
  board.tiles.resize(board.size.cells());
  if (lines.size() - 1 > pieces.puzzle->pieces.size())
    throw InputError(name, "it places more pieces than the piece file has");
  for (int piece = 0; piece + 1 < std::ssize(lines); ++piece) {
    const WordLine& line = lines[piece + 1];
    Board::Tile& tile = board.tiles[number(line, 0, 0, board.size.height - 1) * board.size.width +
                                    number(line, 1, 0, board.size.width - 1)];
    if (!tile.is_empty())
      throw InputError(name, line.number,
                       fmt::format("piece {} already lies in this cell", tile.number));
    // Owen's pieces start from the east.
    tile = {piece + 1, turned(pieces.puzzle->pieces[piece],
                              (number(line, 2, 0, 3) + (pieces.has_edge_order ? 0 : 1)) & 3)};
  }
  return board;
}

}  // namespace

void read_boards(const fs::path& source, PieceList pieces,
                 const std::function<bool(Board)>& visit) {
  if (source.string().find(link_mark) != std::string::npos) {
    visit(board_of_link(source.string(), "the link"));
    return;
  }
  const Bytes content = read_file(source, largest_file_bytes);
  std::string_view text = start_of_text(content, source);
  const std::size_t start = std::min(text.find_first_not_of(" \t\r\n"), text.size());
  if (start == text.size() ||
      (text[start] == '{' && text.find("\"board\"") == std::string_view::npos))
    throw InputError(source, "it holds no board");
  const bool is_json = text.substr(start).starts_with('[') || text.substr(start).starts_with('{');
  if (!is_json && text.find(link_mark) == std::string_view::npos) {
    visit(board_of_owen(text.substr(0, longest_board_text), source, pieces));
    return;
  }
  // One board may be spread over many lines.
  if (const auto whole =
          is_json && text.size() < longest_board_text ? board_of_json(text) : std::nullopt) {
    visit(*whole);
    return;
  }
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (is_json ? line.find_first_not_of(" \t\r") == std::string_view::npos
                : line.find(link_mark) == std::string_view::npos)
      continue;
    const auto board =
        is_json ? board_of_json(line.substr(0, longest_board_text)) : board_of_link(line, source);
    if (!board)
      throw InputError(
          source, number,
          "a board is a JSON array of equal rows of [piece, north, east, south, west] or null");
    if (!visit(*board)) return;
  }
}

}  // namespace tessarun::puzzle
