#include "common/puzzle/boards/output.hpp"

#include <fmt/core.h>

#include <utility>

namespace tessarun::puzzle {
namespace {

constexpr int cell_px = 80;

// Hues step by the golden angle, which keeps any run of colour numbers apart.
std::string fill_of(Colour colour) {
  if (colour == rim) return "#8a8a8a";
  return fmt::format("hsl({}, 65%, {}%)", colour * 1375 / 10 % 360, 60 + colour % 3 * 10);
}

/// In a cell that spans -40 to 40.
std::string svg_cell(const Board& board, int cell) {
  constexpr std::array<std::string_view, 4> outer_corners{"-40,-40 40,-40", "40,-40 40,40",
                                                          "40,40 -40,40", "-40,40 -40,-40"};
  constexpr std::array<std::array<int, 2>, 4> label_at{{{0, -22}, {27, 4}, {0, 30}, {-27, 4}}};
  const auto& [number, sides] = board.tiles[cell];
  if (board.tiles[cell].is_empty())
    return R"(<path d="M-40-40h80v80h-80z" fill="#fff" stroke="#bbb"/>)";
  std::string svg;
  for (int side = 0; side < 4; ++side) {
    svg += fmt::format(R"(<polygon points="0,0 {}" fill="{}"/>)", outer_corners[side],
                       fill_of(sides[side]));
    if (sides[side] != rim)
      svg += fmt::format(R"(<text x="{}" y="{}">{}</text>)", label_at[side][0], label_at[side][1],
                         sides[side]);
  }
  svg += R"(<path d="M-40-40h80v80h-80z" fill="none" stroke="#222"/>)";
  for (int side = 0; side < 4; ++side) {
    if (!board.is_wrong(cell, side)) continue;
    svg += fmt::format(
        R"svg(<path class="mismatch" d="M-34-40h68v5h-68z" fill="#d00" stroke="#000" transform="rotate({})"/>)svg",
        90 * side);
  }
  return number == 0
             ? svg
             : svg + fmt::format(
                         R"(<circle r="13" fill="#fff"/><text y="4" font-weight="bold">{}</text>)",
                         number);
}

/// For the edge between a cell and the one after it.
std::string edge_label(const Board& board, int cell, Side side) {
  const Board::Tile& tile = board.tiles[cell];
  const Board::Tile* other = board.neighbour(cell, side);
  if (tile.is_empty()) return other == nullptr ? "" : std::to_string(other->sides[(side + 2) & 3]);
  if (other == nullptr || !board.is_wrong(cell, side)) return std::to_string(tile.sides[side]);
  return fmt::format("{}!{}", tile.sides[side], other->sides[(side + 2) & 3]);
}

}  // namespace

std::string json_line(const Board& board) {
  std::string line = "[[";
  for (int cell = 0; cell < board.size.cells(); ++cell) {
    if (cell > 0) line += cell % board.size.width == 0 ? "],[" : ",";
    const auto& [number, sides] = board.tiles[cell];
    if (board.tiles[cell].is_empty()) {
      line += "null";
    } else {
      line += fmt::format("[{},{},{},{},{}]", number, sides[north], sides[east], sides[south],
                          sides[west]);
    }
  }
  return line + "]]\n";
}

Json json_of(const Board& board) {
  std::vector<Json> rows;
  std::vector<Json> row;
  for (const Board::Tile& tile : board.tiles) {
    const Sides& sides = tile.sides;
    row.push_back(tile.is_empty() ? Json()
                                  : Json::array({tile.number, sides[north], sides[east],
                                                 sides[south], sides[west]}));
    if (std::ssize(row) == board.size.width) rows.push_back(Json::array(std::exchange(row, {})));
  }
  return Json::array(rows);
}

std::string svg_picture(const Board& board) {
  const Size size = board.size;
  std::string svg = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
      R"(font-family="sans-serif" font-size="11" text-anchor="middle">)",
      size.width * cell_px, size.height * cell_px);
  for (int cell = 0; cell < size.cells(); ++cell) {
    svg += fmt::format("\n<g transform=\"translate({} {})\">{}</g>",
                       cell % size.width * cell_px + cell_px / 2,
                       cell / size.width * cell_px + cell_px / 2, svg_cell(board, cell));
  }
  return svg + "\n</svg>\n";
}

std::vector<std::string> text_picture(const Board& board) {
  const auto [width, height] = board.size;
  const std::size_t digits = std::to_string(board.size.cells()).size();
  std::vector<std::string> lines(2 * height - 1);
  for (int column = 0; column < width; ++column) {
    const std::size_t start = lines[0].size();
    std::size_t end = 0;
    for (int row = 0; row < height; ++row) {
      const int cell = row * width + column;
      const Board::Tile& tile = board.tiles[cell];
      const std::string name = tile.number > 0   ? std::to_string(tile.number)
                               : tile.is_empty() ? ""
                                                 : "?";
      lines[2 * row] += fmt::format("[{:>{}}]{}", name, digits,
                                    column + 1 < width ? edge_label(board, cell, east) : "");
      if (row + 1 < height)
        lines[2 * row + 1] += fmt::format("{:^{}}", edge_label(board, cell, south), digits + 2);
      end = std::max(
          {end, lines[2 * row].size(), row + 1 < height ? lines[2 * row + 1].size() : start});
    }
    for (std::string& line : lines) line.resize(end, ' ');
  }
  for (std::string& line : lines) line.erase(line.find_last_not_of(' ') + 1);
  return lines;
}

std::optional<std::string> viewer_link(const Board& board) {
  std::string link =
      fmt::format("https://e2.bucas.name/#board_w={}&board_h={}&board_edges=", board.size.width,
                  board.size.height);
  for (const Board::Tile& tile : board.tiles) {
    for (const Colour colour : tile.sides) {
      if (colour > 'z' - 'a') return std::nullopt;
      link += static_cast<char>('a' + colour);
    }
  }
  return link;
}

}  // namespace tessarun::puzzle
