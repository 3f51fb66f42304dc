#include "common/puzzle/boards/board_file.hpp"

#include <fmt/core.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "common/io/files.hpp"
#include "common/text/errors.hpp"
#include "common/text/table.hpp"
#include "common/text/text.hpp"

namespace tessarun::puzzle {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t largest_file_bytes = std::size_t{4} << 30;
constexpr std::size_t longest_board_text = std::size_t{16} << 20;
constexpr std::size_t longest_owen_text = std::size_t{1} << 20;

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
  const Table table(Bytes(text.substr(0, longest_owen_text)), name, {});
  const std::vector<WordLine> lines = table.word_lines();
  if (text.size() > longest_owen_text || lines.empty() || lines[0].words.size() != 2 ||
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

/// A file or a pipe of any length, in blocks of whole lines.
class BlockReader {
 public:
  explicit BlockReader(const fs::path& path) : path_(path), file_(path, std::ios::binary) {
    if (!file_) throw_unreadable(path_);
  }

  /// Valid until the next call.
  std::string_view next() {
    buffer_.erase(0, taken_);
    std::array<char, 1 << 16> part{};
    while (file_ && buffer_.size() <= longest_board_text) {
      file_.read(part.data(), part.size());
      buffer_.append(part.data(), file_.gcount());
    }
    if (file_.bad()) throw_unreadable(path_);
    const std::string_view text = start_of_text(buffer_, path_);
    std::size_t end = text.size();
    if (!is_at_end()) end = text.rfind(text.find('\n') < text.size() ? '\n' : '\r') + 1;
    if (end == 0 && !is_at_end())
      throw InputError(path_, "a line is over the limit of " + size_text(longest_board_text));
    taken_ = buffer_.size() - text.size() + end;
    total_ += taken_;
    if (total_ > largest_file_bytes)
      throw InputError(path_, "the file is over the limit of " + size_text(largest_file_bytes));
    return text.substr(0, end);
  }

  [[nodiscard]] bool is_at_end() const { return !file_; }

 private:
  fs::path path_;
  std::ifstream file_;
  std::string buffer_;
  std::size_t taken_ = 0;
  std::size_t total_ = 0;
};

}  // namespace

void read_boards(const fs::path& source, PieceList pieces,
                 const std::function<bool(Board)>& visit) {
  if (is_link(source.native())) {
    visit(board_of_link(source.native(), "the link", pieces.puzzle));
    return;
  }
  BlockReader blocks(source);
  std::string_view text = blocks.next();
  const std::size_t start = std::min(text.find_first_not_of(" \t\r\n"), text.size());
  if (start == text.size() ||
      (text[start] == '{' && text.find("\"board\"") == std::string_view::npos))
    throw InputError(source, "it holds no board");
  const bool is_json = text[start] == '{' || (text[start] == '[' && !is_link(text));
  if (!is_json && !is_link(text)) {
    visit(board_of_owen(text, source, pieces));
    return;
  }
  // One board may be spread over many lines.
  if (const auto whole = is_json && blocks.is_at_end() ? board_of_json(text) : std::nullopt) {
    visit(*whole);
    return;
  }
  for (std::size_t number = 1; !text.empty() || !(text = blocks.next()).empty(); ++number) {
    const std::string_view line = take_line(text);
    if (is_json ? line.find_first_not_of(" \t") == std::string_view::npos : !is_link(line))
      continue;
    const auto board =
        is_json ? board_of_json(line)
                : board_of_link(line, fmt::format("{}:{}", source.native(), number), pieces.puzzle);
    if (!board)
      throw InputError(
          source, number,
          "a board is a JSON array of equal rows of [piece, north, east, south, west] or null");
    if (!visit(*board)) return;
  }
}

}  // namespace tessarun::puzzle
