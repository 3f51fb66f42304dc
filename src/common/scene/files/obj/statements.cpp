#include "common/scene/files/obj/statements.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>

#include "common/text/errors.hpp"
#include "common/text/text.hpp"
#include "common/text/word_lines.hpp"

namespace tessarun::scene {

namespace fs = std::filesystem;

namespace {

/// DOS ends files with Ctrl-Z.
bool is_blank(char letter) {
  return letter == ' ' || letter == '\t' || letter == '\f' || letter == '\x1a';
}

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view first_word(std::string_view text) {
  return {text.begin(), std::ranges::find_if(text, is_blank)};
}

bool is_keyword(std::string_view word) {
  return std::ranges::all_of(word, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '.';
  });
}

/// A valid number, rounded digit by digit as tinyobjloader rounds it. That is a few last bits from
/// the nearest double, but results and stored checkpoints depend on those bits. Nothing if it
/// would overflow.
std::optional<double> summed_by_digit(std::string_view word) {
  constexpr std::array tenths{1.0, 1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7};
  const auto is_mark = [](char letter) { return letter == 'e' || letter == 'E'; };
  const std::size_t mark = std::ranges::find_if(word, is_mark) - word.begin();
  double sum = 0;
  for (int place = 0; const char letter : word.substr(0, mark)) {
    if (letter == '.') place = 1;
    if (letter < '0') continue;
    if (place == 0) {
      sum = 10 * sum + (letter - '0');
    } else {
      sum += (letter - '0') * (place < std::ssize(tenths) ? tenths[place] : std::pow(10.0, -place));
      ++place;
    }
  }
  const double power = mark < word.size() ? parse_number(word.substr(mark + 1)).value_or(0) : 0;
  if (std::abs(power) > 300) return std::nullopt;
  if (power != 0) sum = std::ldexp(sum * std::pow(5.0, power), static_cast<int>(power));
  return std::isfinite(sum) ? std::optional(word.starts_with('-') ? -sum : sum) : std::nullopt;
}

std::optional<fs::path> find_in_any_case(const fs::path& path) {
  std::error_code error;
  if (fs::is_regular_file(path, error)) return path;
  const std::string wanted = lower_case(path.filename().string());
  std::optional<fs::path> first;
  for (const auto& entry :
       fs::directory_iterator(path.has_parent_path() ? path.parent_path() : ".", error)) {
    if (lower_case(entry.path().filename().string()) == wanted && entry.is_regular_file(error) &&
        (!first || entry.path() < *first)) {
      first = entry.path();
    }
  }
  return first;
}

}  // namespace

std::vector<std::string_view> Statement::words() const {
  std::vector<std::string_view> result;
  result.reserve(4);
  std::string_view text = trimmed(std::string_view(rest).substr(0, rest.find('#')));
  while (!text.empty()) {
    result.push_back(first_word(text));
    text = trimmed(text.substr(result.back().size()));
  }
  return result;
}

std::string Statement::name() const {
  std::string padded = " " + rest + " ";
  std::ranges::replace_if(padded, is_blank, ' ');
  return std::string(trimmed(padded.substr(0, padded.find(" # "))));
}

StatementReader::StatementReader(std::string_view text, fs::path file)
    : text_(start_of_text(text, file.string())), file_(std::move(file)) {}

std::string_view StatementReader::next_line() {
  ++line_;
  return trimmed(take_line(text_));
}

bool StatementReader::read(Statement& statement) {
  std::string_view line;
  while (line.empty() || line.starts_with('#')) {
    if (text_.empty()) return false;
    line = next_line();
  }
  statement.line = line_;
  std::string& text = statement.rest;
  text = line;
  while (text.ends_with('\\') && line.find('#') == std::string_view::npos) {
    text.back() = ' ';
    line = next_line();
    text += line;
  }
  const std::string_view keyword = first_word(text);
  if (!is_keyword(keyword)) {
    throw InputError(file_, statement.line,
                     quoted_word(keyword) +
                         " is not a keyword; part words with plain spaces, and start comments "
                         "with #");
  }
  statement.keyword = lower_case(keyword);
  text.erase(0, keyword.size());
  return true;
}

double require_number(std::string_view word, const fs::path& file, std::size_t line) {
  if (const std::optional<double> value = parse_number(word))
    return summed_by_digit(word).value_or(*value);
  throw InputError(file, line,
                   quoted_word(word) + " is not a finite number; " +
                       (word.find(',') == std::string_view::npos
                            ? "correct it, or repair the model and export it again"
                            : "write decimals with a point, and part numbers with spaces"));
}

std::optional<fs::path> find_named_file(std::string name, const fs::path& referrer) {
  std::erase(name, '"');
  std::ranges::replace(name, '\\', '/');
  if (auto found = find_in_any_case(referrer.parent_path() / name)) return found;
  return find_in_any_case(referrer.parent_path() / fs::path(name).filename());
}

}  // namespace tessarun::scene
