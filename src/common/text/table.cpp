#include "common/text/table.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "common/io/files.hpp"
#include "common/text/errors.hpp"
#include "common/text/text.hpp"
#include "common/text/word_lines.hpp"

namespace tessarun {
namespace {

std::size_t find_unquoted(std::string_view text, std::string_view wanted) {
  bool is_quoted = false;
  for (std::size_t index = 0; index < text.size(); ++index) {
    if (text[index] == '"') is_quoted = !is_quoted;
    if (!is_quoted && wanted.find(text[index]) != std::string_view::npos) return index;
  }
  return text.size();
}

std::string_view bare(std::string_view cell) {
  constexpr std::string_view padding = " \t\f\",\xC2\xA0";  // With the bytes of a no-break space.
  cell = cell.substr(0, cell.find_last_not_of(padding) + 1);
  return cell.substr(std::min(cell.find_first_not_of(padding), cell.size()));
}

/// Tabs part the cells only under a heading that has them; otherwise they may be there to align.
std::vector<std::string_view> cells_of(std::string_view line, bool tabs_part_cells) {
  const auto has = [&](std::string_view mark) { return find_unquoted(line, mark) < line.size(); };
  std::string_view delimiters = " \t\xA0";
  if (has(";")) {
    delimiters = ";";
  } else if (has("\t")) {
    if (tabs_part_cells) delimiters = "\t";
  } else if (has(",")) {
    delimiters = ",";
  }
  std::vector<std::string_view> cells;
  while (!line.empty()) {
    const std::size_t end = find_unquoted(line, delimiters);
    const std::string_view cell = bare(line.substr(0, end));
    if (!cell.empty() || delimiters.size() == 1) cells.push_back(cell);
    line.remove_prefix(std::min(end + 1, line.size()));
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

/// A `#` that ends a cell, as in "Piece #", starts no comment.
std::string_view without_comment(std::string_view line) {
  const std::size_t mark = find_unquoted(line, "#");
  const bool ends_cell = mark > 0 && line.find_first_of(",;\t", mark) == mark + 1;
  return ends_cell ? line : line.substr(0, mark);
}

/// "Target X (m)" is "targetx". Other units stay, so that milliseconds are not taken for seconds.
std::string plain_name(std::string_view heading) {
  std::string name = lower_case(heading);
  constexpr std::array units{"(m)", "[m]", "(cm)", "(mm)", "(ft)", "(s)", "[s]", "(seconds)"};
  for (const std::string_view unit : units) {
    if (name.ends_with(unit)) name.resize(name.size() - unit.size());
  }
  std::erase_if(name, [](unsigned char letter) { return std::isalpha(letter) == 0; });
  return name;
}

bool are_names(const std::vector<std::string_view>& cells) {
  const auto starts_with = [](auto is_wanted) {
    return [=](std::string_view cell) {
      return !cell.empty() && is_wanted(static_cast<unsigned char>(cell.front())) != 0;
    };
  };
  return std::ranges::any_of(cells, starts_with(::isalpha)) &&
         std::ranges::none_of(cells, starts_with(::isdigit));
}

}  // namespace

Table::Table(std::filesystem::path path, std::size_t max_bytes, std::vector<Names> known)
    : path_(std::move(path)), text_(read_file(path_, max_bytes)), known_(std::move(known)) {
  for (const Names& names : known_) columns_.emplace_back(names.front());
  bool tabs_part_cells = false;
  for (const auto& [number, whole_line] : data_lines(text_, path_)) {
    const std::string_view line = without_comment(whole_line);
    const bool is_heading = heading_.line == 0 && rows_.empty() && are_names(cells_of(line, true));
    tabs_part_cells |= is_heading && line.find('\t') != std::string_view::npos;
    Row row{number, cells_of(line, tabs_part_cells)};
    if (is_heading) {
      take_heading(row);
    } else if (!row.cells.empty()) {
      rows_.push_back(std::move(row));
    }
  }
}

void Table::take_heading(const Row& row) {
  heading_ = row;
  columns_.clear();
  for (const std::string_view cell : row.cells) {
    const std::string name = plain_name(cell);
    if (name.empty() && cell.find_first_of("([") == 0) continue;  // A unit, parted by a blank.
    const auto known = std::ranges::find_if(known_, [&](const Names& names) {
      return plain_name(names.front()) == name || std::ranges::count(names, name) > 0;
    });
    if (known != known_.end() && std::ranges::count(columns_, known->front()) > 0)
      refuse(row, fmt::format("the column '{}' is given twice", known->front()));
    columns_.emplace_back(known == known_.end() ? quoted_word(cell) : known->front());
  }
}

void Table::assume_columns(std::vector<std::string> names) {
  if (heading_.line == 0) columns_ = std::move(names);
}

std::string Table::known_names() const {
  std::string text;
  for (const Names& names : known_) (text += text.empty() ? "" : ", ") += names.front();
  return text;
}

std::string_view Table::text(const Row& row, std::string_view column) const {
  const auto index =
      static_cast<std::size_t>(std::ranges::find(columns_, column) - columns_.begin());
  return index < std::min(row.cells.size(), columns_.size()) ? row.cells[index] : "";
}

double Table::number(const Row& row, std::string_view column) const {
  if (std::ranges::count(columns_, column) == 0) {
    refuse(heading_.line == 0 ? row : heading_,
           fmt::format(
               "the column '{}' is missing; a heading names them as {}, and a title starts with #",
               column, known_names()));
  }
  const std::string_view cell = text(row, column);
  if (row.cells.size() > columns_.size() || cell.empty()) {
    refuse(row, fmt::format("this row has {}{}, but the columns are {}; decimals take a point",
                            counted(row.cells.size(), "value"),
                            cell.empty() ? fmt::format(" and no {}", column) : "",
                            fmt::join(columns_, ", ")));
  }
  if (const std::optional<double> value = parse_number(cell)) return *value;
  std::string_view advice = "give a finite number, or start the line with # if it is a note";
  if (cell.find(',') != std::string_view::npos)
    advice = "write decimals with a point, and no thousands' separator";
  if (cell.starts_with("\u2212") || cell.starts_with("\u2013"))
    advice = "write the minus sign as a plain -";
  refuse(row, fmt::format("{} cannot be {}; {}", column, quoted_word(cell), advice));
}

void Table::refuse(const Row& row, const std::string& cause) const {
  throw InputError(path_, row.line, cause);
}

}  // namespace tessarun
