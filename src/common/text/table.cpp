#include "common/text/table.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <set>

#include "common/text/errors.hpp"
#include "common/text/text.hpp"

namespace tessarun {
namespace {

using Texts = std::initializer_list<std::string_view>;

bool is_one_of(std::string_view text, Texts texts) { return std::ranges::count(texts, text) > 0; }

/// "Target X" is "targetx". Letters beyond ASCII stay, so that µm is not m.
std::string letters_of(std::string_view text) {
  std::string name = lower_case(text);
  std::erase_if(name, [](unsigned char letter) {
    return letter < 0x80 ? std::isalpha(letter) == 0 : letter == 0xC2 || letter == 0xA0;
  });
  return name;
}

bool starts_as_number(std::string_view cell) {
  const std::size_t start = cell.find_first_not_of("+-.,");
  return start < cell.size() && std::isdigit(static_cast<unsigned char>(cell[start])) != 0;
}

/// Tells the first row from a title, which may hold a date or a count.
bool is_mostly_numbers(const Record& record) {
  const std::vector<std::string_view> words = words_of(without_comment(record.text));
  const auto numbers = std::ranges::count_if(words, starts_as_number);
  return numbers >= 3 && 2 * numbers > std::ssize(words);
}

bool is_only_numbers(const Record& record) {
  return std::ranges::all_of(words_of(without_comment(record.text)),
                             [](std::string_view word) { return parse_number(word).has_value(); });
}

/// 1,250 may be either 1250 or 1.25.
bool may_group_thousands(std::string_view cell) {
  const std::size_t comma = cell.find(',');
  return cell.size() == comma + 4 && cell.find_first_of("123456789") < comma;
}

std::string symbol_of(std::string_view unit) {
  const std::string letters = letters_of(unit);
  if (is_one_of(letters, {"metre", "metres", "meter", "meters"})) return "m";
  if (is_one_of(letters, {"sec", "second", "seconds"})) return "s";
  if (is_one_of(letters, {"inch", "inches"})) return "in";
  return letters == "feet" ? "ft" : letters;
}

bool is_length(std::string_view text) {
  return is_one_of(symbol_of(text), {"m", "mm", "cm", "km", "ft", "in"});
}

/// A line such as `Position (mm),,,Normal` or `mm mm mm`, but not a remark that gives a length.
std::string_view length_unit_in(std::string_view text) {
  for (const char delimiter : {';', ',', any_blanks}) {
    const std::vector<std::string_view> cells = cells_of(text, delimiter);
    for (const std::string_view cell : cells) {
      const std::size_t bracket = cell.find_first_of("([");
      const std::string_view unit = bracket < cell.size() ? cell.substr(bracket) : cell;
      const bool stands_alone = bracket < cell.size() || std::ranges::count(cells, cell) > 1;
      const bool has_digit = (bracket < cell.size() ? unit : text).find_first_of("0123456789") !=
                             std::string_view::npos;
      // A bare `in` is more often a word.
      if (is_length(unit) && unit != "in" && stands_alone && !has_digit) return unit;
    }
  }
  return {};
}

/// It would pass for a comment, and take the rest of its row with it.
bool starts_with_failed_formula(std::string_view text) {
  constexpr std::array marks{"#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!"};
  return std::ranges::any_of(marks, [&](const char* mark) { return text.starts_with(mark); });
}

}  // namespace

Table::Table(Bytes text, std::filesystem::path path, std::vector<Names> known)
    : text_(std::move(text)), path_(std::move(path)), known_(std::move(known)) {
  for (const Names& names : known_) heading_.columns.push_back({names.front(), true, {}});
  const std::vector<Record> records = records_of(start_of_text(text_, path_));
  find_heading(records);

  std::set<std::size_t> lines_with_hash;
  for (const Record& record : records) {
    if (record.line == heading_.line) continue;
    if (const std::string_view unit =
            rows_.empty() && !is_mostly_numbers(record) ? length_unit_in(record.text) : "";
        !unit.empty() && (record.line < heading_.line || !record.after_hash().empty()))
      unit_of_all_ = {record.line, {unit}};
    if (record.line < heading_.line && !is_only_numbers(record)) continue;  // A title.
    if (!record.after_hash().empty()) lines_with_hash.insert(record.line);
    add(row_of(record), delimiter_of(record.text));
  }
  // Among rows named 1 and 3, one that starts with #2 has been commented out.
  const auto is_numbered = [](const Row& row) {
    return parse_number(row.cells.front()).has_value();
  };
  if (std::ranges::any_of(rows_, is_numbered))
    std::erase_if(rows_, [&](const Row& row) { return lines_with_hash.contains(row.line); });
}

std::size_t Table::Heading::known_count() const {
  std::set<std::string_view> names;
  for (const Column& column : columns) {
    if (column.is_known) names.insert(column.name);
  }
  return names.size();
}

Table::Column Table::column_named(std::string_view cell) const {
  // The unit may be in brackets, or follow as in x_mm.
  const std::size_t bracket = std::min(cell.find_first_of("(["), cell.size());
  const std::size_t mark = std::min(cell.find_last_of(" _/"), cell.size());
  const bool ends_in_unit =
      is_one_of(letters_of(cell.substr(mark)), {"m", "cm", "mm", "km", "ft", "in", "s", "ms"});
  const std::size_t end = bracket == cell.size() && ends_in_unit ? mark : bracket;
  const std::string name = letters_of(cell.substr(0, end));
  for (const Names& names : known_) {
    if (letters_of(names.front()) == name || std::ranges::count(names, name) > 0)
      return {names.front(), true, cell.substr(end)};
  }
  return {cell, false, {}};
}

/// With the delimiter that brings out the most known names.
Table::Heading Table::as_heading(const Record& record) const {
  const std::string_view text = record.after_hash().empty() ? record.text : record.after_hash();
  Heading best;
  for (const char delimiter : {';', '\t', ',', any_blanks}) {
    Heading heading{record.line, delimiter, {}};
    // Between other delimiters, a name such as "Piece #" starts no comment.
    for (const std::string_view part : {without_comment(text), text}) {
      heading.columns.clear();
      for (const std::string_view cell : cells_of(part, delimiter)) {
        if (delimiter == any_blanks && cell.find_first_of("([") == 0 && !heading.columns.empty()) {
          heading.columns.back().unit = cell;
        } else {
          heading.columns.push_back(column_named(cell));
        }
      }
      if (best.line == 0 || heading.known_count() > best.known_count()) best = heading;
      if (delimiter == any_blanks) break;
    }
  }
  return best;
}

/// Of the lines above the first row, the last with the most known names.
void Table::find_heading(std::span<const Record> records) {
  constexpr std::size_t most_lines_above = 1000;
  records = records.first(std::min(records.size(), most_lines_above));
  const auto first_row = std::ranges::find_if(records, is_mostly_numbers);
  const std::size_t width = first_row == records.end() ? 0 : row_of(*first_row).cells.size();
  std::size_t best_rank = 1;
  for (const Record& record : std::span(records.begin(), first_row)) {
    const Heading heading = as_heading(record);
    const std::size_t count = heading.known_count();
    const std::vector<std::string_view> words = words_of(without_comment(record.text));
    std::size_t rank = 0;
    if (!record.after_hash().empty()) {
      // numpy's heading is a comment. Unlike a remark, it fits the rows and leaves nothing open.
      const std::size_t named = width - (record.after_hash().find_first_of(",;\t") == 0 ? 1 : 0);
      if (count > 1 && heading.columns.size() == width && count >= std::min(named, known_.size()))
        rank = 2;
    } else if (count > 1) {
      rank = 1 + count;
      if (count == 2 && heading.delimiter == any_blanks) rank = 1;  // It may be a sentence.
    } else if (!words.empty() && std::ranges::none_of(words, starts_as_number)) {
      rank = 1;
    }
    if (rank < best_rank) continue;
    best_rank = rank;
    heading_ = heading;
  }
  const std::vector<std::string_view> names = named_columns();
  for (const std::string_view name : names) {
    if (std::ranges::count(names, name) > 1)
      refuse({heading_.line, {}}, fmt::format("the column '{}' is given twice", name));
  }
}

/// The heading's, if the row has it. Otherwise tabs count as blanks, since they may only align.
char Table::delimiter_of(std::string_view text) const {
  const auto has = [&](char mark) { return find_unquoted(text, {&mark, 1}) < text.size(); };
  if (is_known(0)) text = without_comment(text);
  if (heading_.delimiter != any_blanks && has(heading_.delimiter)) return heading_.delimiter;
  text = without_comment(text);
  if (has(';')) return ';';
  return has(',') && !has('\t') ? ',' : any_blanks;
}

/// A `#` starts a comment, except in a name: a cell that is passed over on the way to a known one.
/// At the start of a line, only the likes of #2 are names.
Table::Row Table::row_of(const Record& record) const {
  const char delimiter = delimiter_of(record.text);
  std::size_t end = find_unquoted(record.text, "#");
  if (end < record.text.size() &&
      (record.after_hash().empty() || starts_as_number(record.after_hash()))) {
    const std::vector<std::string_view> cells = cells_of(record.text, delimiter);
    for (std::size_t index = 0; index < cells.size(); ++index) {
      const auto start = static_cast<std::size_t>(cells[index].data() - record.text.data());
      if (!is_known(index)) continue;
      if (start <= end && end < start + cells[index].size()) break;
      if (start > end && starts_as_number(cells[index]))
        end = start + find_unquoted(record.text.substr(start), "#");
    }
  }
  if (const std::string_view comment = record.text.substr(end);
      starts_with_failed_formula(comment)) {
    refuse({record.line, {}}, fmt::format("{} is a spreadsheet's error; mend the formula",
                                          quoted_word(words_of(comment).front())));
  }
  return {record.line, cells_of(record.text.substr(0, end), delimiter)};
}

void Table::add(Row row, char delimiter) {
  if (row.cells.empty()) return;
  bool has_number = false;
  bool has_value = false;
  for (std::size_t index = 0; index < row.cells.size(); ++index) {
    const std::string_view cell = row.cells[index];
    has_value |= is_known(index) && !cell.empty();
    if (index < heading_.columns.size() &&
        is_one_of(letters_of(heading_.columns[index].name), {"unit", "units"}) && is_length(cell) &&
        (unit_of_all_.cells.empty() || symbol_of(cell) != "m"))
      unit_of_all_ = {row.line, {cell}};
    if (!is_known(index) || !starts_as_number(cell)) continue;
    has_number = true;
    has_decimal_commas_ |=
        std::ranges::count(cell, ',') == 1 && (delimiter == ';' || !may_group_thousands(cell));
  }
  if (has_value && !has_number && rows_.empty() && heading_.line > 0 &&
      heading_.known_count() > 1) {
    // A row of units.
    for (std::size_t index = 0; index < row.cells.size(); ++index) {
      if (is_known(index) && !letters_of(row.cells[index]).empty())
        heading_.columns[index].unit = row.cells[index];
    }
    return;
  }
  const auto label = std::ranges::find_if_not(row.cells, &std::string_view::empty);
  if (is_one_of(letters_of(*label), {"total", "totals", "subtotal", "grandtotal", "sum", "average",
                                     "avg", "mean", "median", "min", "max"}) &&
      label->find_first_of("0123456789") == std::string_view::npos) {
    refuse(row, fmt::format("the row {} seems to sum up the others; delete it, or rename it if it "
                            "does not",
                            quoted_word(*label)));
  }
  rows_.push_back(std::move(row));
}

bool Table::is_known(std::size_t index) const {
  return index < heading_.columns.size() && heading_.columns[index].is_known;
}

std::size_t Table::index_of(std::string_view column) const {
  return std::ranges::find(heading_.columns, column, &Column::name) - heading_.columns.begin();
}

std::vector<std::string_view> Table::named_columns() const {
  std::vector<std::string_view> names;
  if (heading_.line == 0 || heading_.known_count() < 2) return names;
  for (const Column& column : heading_.columns) {
    if (column.is_known) names.push_back(column.name);
  }
  return names;
}

std::vector<std::string> Table::unknown_columns() const {
  std::vector<std::string> names;
  for (const Column& column : heading_.columns) {
    if (heading_.line > 0 && !column.is_known && !column.name.empty())
      names.emplace_back(column.name);
  }
  return names;
}

std::vector<WordLine> Table::word_lines() const {
  const bool has_names = !named_columns().empty();
  std::vector<WordLine> lines;
  for (const Row& row : rows_) {
    // The board's size may stand above or below the heading.
    const bool takes_all = !has_names || (lines.empty() && row.cells.size() <= 2);
    WordLine line{row.line, {}};
    for (std::size_t index = 0; index < row.cells.size(); ++index) {
      if (takes_all || is_known(index) || index >= heading_.columns.size())
        std::ranges::copy(words_of(row.cells[index]), std::back_inserter(line.words));
    }
    lines.push_back(std::move(line));
  }
  return lines;
}

void Table::assume_columns(const Names& names) {
  if (heading_.line > 0) return;
  heading_.columns.clear();
  for (const std::string_view name : names) heading_.columns.push_back({name, true, {}});
}

void Table::require_unit(std::string_view unit, const Names& columns) const {
  const auto remedy = [&](std::string_view given) {
    return fmt::format(
        "in {}, and units are not converted; use {}", quoted_word(letters_of(given)),
        unit == "s" ? "seconds"
                    : fmt::format("the scene's own unit, which --unit sets and is now {}", unit));
  };
  if (unit != "s" && !unit_of_all_.cells.empty() && symbol_of(unit_of_all_.cells.front()) != unit)
    refuse(unit_of_all_, "lengths are " + remedy(unit_of_all_.cells.front()));
  for (const Column& column : heading_.columns) {
    if (!letters_of(column.unit).empty() && symbol_of(column.unit) != unit &&
        std::ranges::count(columns, column.name) > 0)
      refuse({heading_.line, {}}, fmt::format("{} is {}", column.name, remedy(column.unit)));
  }
}

std::string_view Table::text(const Row& row, std::string_view column) const {
  const std::size_t index = index_of(column);
  return is_known(index) && index < row.cells.size() ? row.cells[index] : "";
}

double Table::number(const Row& row, std::string_view column) const {
  const std::string_view cell = text(row, column);
  if (row.cells.size() > heading_.columns.size() || cell.empty()) refuse_shape(row, column);
  std::string digits(cell);
  if (has_decimal_commas_) std::ranges::replace(digits, ',', '.');
  const bool mixes_marks = has_decimal_commas_ && cell.find('.') != std::string_view::npos;
  if (const std::optional<double> value = parse_number(digits); value && !mixes_marks)
    return *value;
  std::string_view advice = "give a finite number, or start the line with # if it is a note";
  if (mixes_marks || cell.find(',') != std::string_view::npos)
    advice = "write all decimals with a point, and no thousands' separator";
  if (cell.starts_with("\u2212") || cell.starts_with("\u2013"))
    advice = "write the minus sign as a plain -";
  refuse(row, fmt::format("{} cannot be {}; {}", column, quoted_word(cell), advice));
}

void Table::refuse_shape(const Row& row, std::string_view column) const {
  std::vector<std::string> names;
  if (!is_known(index_of(column))) {
    for (const Names& known : known_) names.emplace_back(known.front());
    refuse(heading_.line == 0 ? row : Row{heading_.line, {}},
           fmt::format("the column '{}' is missing; a heading names them as {}, and without one a "
                       "title starts with #",
                       column, fmt::join(names, ", ")));
  }
  for (const Column& each : heading_.columns)
    names.push_back(each.is_known ? std::string(each.name) : quoted_word(each.name));
  refuse(row, fmt::format("this row has {}{}, but the columns are {}; between commas, decimals "
                          "take a point",
                          counted(row.cells.size(), "value"),
                          text(row, column).empty() ? fmt::format(" and no {}", column) : "",
                          fmt::join(names, ", ")));
}

void Table::refuse(const Row& row, const std::string& cause) const {
  throw InputError(path_, row.line, cause);
}

}  // namespace tessarun
