#include "common/text/cells.hpp"

#include <algorithm>

#include "common/text/word_lines.hpp"

namespace tessarun {
namespace {

bool is_among(char letter, std::string_view letters) {
  return std::ranges::find(letters, letter) != letters.end();
}

/// Where the quotes that open at `start` close. Quotes within a cell, as in `24" desk`, open none.
std::size_t end_of_quotes(std::string_view text, std::size_t start) {
  if (text[start] != '"' || (start > 0 && !is_among(text[start - 1], ",; \t"))) return start;
  std::size_t end = text.find('"', start + 1);
  while (end < text.size() && text.substr(end).starts_with("\"\"")) end = text.find('"', end + 2);
  if (end >= text.size()) return start;
  return end + 1 == text.size() || is_among(text[end + 1], ",; \t\r\n#") ? end : start;
}

std::string_view bare(std::string_view cell) {
  constexpr std::string_view padding = ", \t\f\"\xC2\xA0";  // With the bytes of a no-break space.
  cell = cell.substr(0, cell.find_last_not_of(padding) + 1);
  // A comma at the start may be a decimal one.
  return cell.substr(std::min(cell.find_first_not_of(padding.substr(1)), cell.size()));
}

}  // namespace

std::string_view Record::after_hash() const {
  const std::size_t start = text.find_first_not_of(" \t");
  return start < text.size() && text[start] == '#' ? text.substr(start + 1) : "";
}

std::vector<Record> records_of(std::string_view text) {
  std::vector<Record> records;
  for (std::size_t line = 1; !text.empty(); ++line) {
    const std::string_view rest = text;
    Record record{line, take_line(text)};
    // The quotes of a comment need not pair up.
    if (record.text.find('"') < record.text.find("# "))
      record.text = rest.substr(0, find_unquoted(rest, "\r\n"));
    for (; rest.size() - text.size() < record.text.size(); ++line) take_line(text);
    const bool names_delimiter =
        line == 1 && record.text.substr(0, 5).find("sep=") != std::string_view::npos;
    if (!record.text.empty() && !names_delimiter) records.push_back(record);
  }
  return records;
}

std::size_t find_unquoted(std::string_view text, std::string_view wanted) {
  for (std::size_t index = 0; index < text.size(); index = end_of_quotes(text, index) + 1) {
    if (is_among(text[index], wanted)) return index;
  }
  return text.size();
}

std::vector<std::string_view> cells_of(std::string_view text, char delimiter) {
  const std::string_view marks =
      delimiter == any_blanks ? " \t\xA0" : std::string_view(&delimiter, 1);
  std::vector<std::string_view> cells;
  while (!text.empty()) {
    const std::size_t end = find_unquoted(text, marks);
    const std::string_view cell = bare(text.substr(0, end));
    if (!cell.empty() || delimiter != any_blanks) cells.push_back(cell);
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

}  // namespace tessarun
