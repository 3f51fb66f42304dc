#include "common/text/word_lines.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "common/text/errors.hpp"
#include "common/text/text.hpp"

namespace tessarun {
namespace {

constexpr std::string_view no_break_space = "\xC2\xA0";
constexpr std::string_view separators = " \t\f,;\"";

std::size_t separator_length(std::string_view text) {
  if (text.starts_with(no_break_space)) return no_break_space.size();
  return separators.find(text.front()) == std::string_view::npos ? 0 : 1;
}

std::vector<std::string_view> words_of(std::string_view line) {
  std::vector<std::string_view> words;
  while (!line.empty()) {
    std::size_t length = 0;
    while (length < line.size() && separator_length(line.substr(length)) == 0) ++length;
    if (length > 0) words.push_back(line.substr(0, length));
    line.remove_prefix(length > 0 ? length : separator_length(line));
  }
  return words;
}

/// A failed formula would pass for a comment, and take the rest of its row with it.
bool starts_with_failed_formula(std::string_view text) {
  constexpr std::array marks{"#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!"};
  return std::ranges::any_of(marks, [&](const char* mark) { return text.starts_with(mark); });
}

}  // namespace

std::vector<TextLine> data_lines(std::string_view text, const std::filesystem::path& file) {
  text = start_of_text(text, file);
  std::vector<TextLine> lines;
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    const std::string_view comment = line.substr(std::min(line.find('#'), line.size()));
    if (starts_with_failed_formula(comment)) {
      throw InputError(file, number,
                       fmt::format("{} is a spreadsheet's error; mend the formula",
                                   quoted_word(words_of(comment).front())));
    }
    const bool names_delimiter =
        number == 1 && line.substr(0, 5).find("sep=") != std::string_view::npos;
    if (!line.empty() && !names_delimiter) lines.push_back({number, line});
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
  }
  return lines;
}

std::vector<WordLine> split_into_word_lines(std::string_view text,
                                            const std::filesystem::path& file) {
  std::vector<WordLine> lines;
  for (const auto& [number, line] : data_lines(text, file)) {
    auto words = words_of(line.substr(0, line.find('#')));
    if (!words.empty()) lines.push_back({number, std::move(words)});
  }
  return lines;
}

}  // namespace tessarun
