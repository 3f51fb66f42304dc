// The formats that draw a pattern a character a cell: plaintext, and Life 1.05 with its
// sibling 1.06.

#include "common/life/files/readers.hpp"

namespace tessarun::life {
namespace {

void read_row(Reading& reading, Coord x, Coord y) {
  TextSource& text = reading.text;
  // Blanks may stand for dead cells, but beside dots they are there to space the cells out.
  const std::string_view row = text.peek_line();
  const bool is_spaced =
      row.find('\t') != std::string_view::npos ||
      (row.find(' ') != std::string_view::npos && row.find('.') != std::string_view::npos);
  for (int cell = text.get(); cell != '\n' && cell != TextSource::end; cell = text.get(), ++x) {
    if (is_spaced) text.refuse("this row has blanks between its cells; write it like .O..O");
    if (std::string_view("Oo*Xx").find(static_cast<char>(cell)) != std::string_view::npos) {
      reading.add_run({x, x + 1}, y);
    } else if (cell != '.' && cell != ' ' && cell != '\t') {
      reading.refuse_character(cell, "a row has . for dead cells and O or * for live ones");
    }
  }
}

}  // namespace

void read_plaintext(Reading& reading) {
  for (Coord y = reading.blank_lines; !reading.text.at_end();) {
    const std::string_view line = reading.text.peek_line();
    if (line.starts_with('!') || line.starts_with('#')) {
      reading.take_comment();
    } else {
      read_row(reading, 0, y++);
    }
  }
}

void read_life_10x(Reading& reading) {
  TextSource& text = reading.text;
  reading.pattern.origin = {0, 0};
  Coord x = 0;
  Coord y = 0;
  while (!text.at_end()) {
    const std::string_view start = text.peek_line();
    if (start.starts_with('.') || start.starts_with('*') || start.starts_with('O')) {
      read_row(reading, x, y++);
      continue;
    }
    const std::string line = text.take_line();
    if (line.starts_with("#P") && line != "#P") {
      const std::vector<Coord> corner =
          reading.numbers(line.substr(2), 2, "a block's position X Y");
      x = corner[0];
      y = corner[1];
    } else if (line.starts_with('#')) {
      reading.note_comment(line);
    } else if (!line.empty()) {
      const std::vector<Coord> cell = reading.numbers(line, 2, "a cell's position X Y");
      reading.add_run({cell[0], cell[0] + 1}, cell[1]);
    }
  }
}

}  // namespace tessarun::life
