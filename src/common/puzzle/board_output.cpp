#include "common/puzzle/board_output.hpp"

#include <fmt/core.h>

#include <iterator>

namespace tessarun::puzzle {
namespace {

constexpr int cell_px = 80;

// Hues step by the golden angle, which keeps any run of colour numbers apart.
std::string fill_of(Colour colour) {
  if (colour == rim) return "#8a8a8a";
  return fmt::format("hsl({}, 65%, {}%)", colour * 1375 / 10 % 360, 60 + colour % 3 * 10);
}

std::string svg_piece(int piece, const Sides& sides) {
  // In a cell that spans -40 to 40.
  constexpr std::array<std::string_view, 4> outer_corners{"-40,-40 40,-40", "40,-40 40,40",
                                                          "40,40 -40,40", "-40,40 -40,-40"};
  constexpr std::array<std::array<int, 2>, 4> label_at{{{0, -25}, {29, 4}, {0, 33}, {-29, 4}}};
  std::string svg;
  for (int side = 0; side < 4; ++side) {
    svg += fmt::format(R"(<polygon points="0,0 {}" fill="{}"/>)", outer_corners[side],
                       fill_of(sides[side]));
    if (sides[side] == rim) continue;
    svg += fmt::format(R"(<text x="{}" y="{}">{}</text>)", label_at[side][0], label_at[side][1],
                       sides[side]);
  }
  return svg +
         fmt::format(R"(<path d="M-40-40h80v80h-80z" fill="none" stroke="#222"/>)"
                     R"(<circle r="13" fill="#fff"/><text y="4" font-weight="bold">{}</text>)",
                     piece + 1);
}

}  // namespace

std::string json_line(const Solution& solution, Size size) {
  std::string line = "[[";
  for (int cell = 0; cell < size.cells(); ++cell) {
    if (cell > 0) line += cell % size.width == 0 ? "],[" : ",";
    const Sides sides = solution.sides(cell, size);
    fmt::format_to(std::back_inserter(line), "[{},{},{},{},{}]", solution.piece(cell) + 1,
                   sides[north], sides[east], sides[south], sides[west]);
  }
  return line + "]]\n";
}

std::string svg_picture(const Solution& solution, Size size) {
  std::string svg = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
      R"(font-family="sans-serif" font-size="11" text-anchor="middle">)",
      size.width * cell_px, size.height * cell_px);
  for (int cell = 0; cell < size.cells(); ++cell) {
    svg += fmt::format("\n<g transform=\"translate({} {})\">{}</g>",
                       cell % size.width * cell_px + cell_px / 2,
                       cell / size.width * cell_px + cell_px / 2,
                       svg_piece(solution.piece(cell), solution.sides(cell, size)));
  }
  return svg + "\n</svg>\n";
}

}  // namespace tessarun::puzzle
