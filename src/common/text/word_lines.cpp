#include "common/text/word_lines.hpp"

#include <algorithm>

#include "common/text/text.hpp"

namespace tessarun {
namespace {

constexpr std::string_view no_break_space = "\xC2\xA0";
constexpr std::string_view separators = " \t\f,;\"";

std::size_t separator_length(std::string_view text) {
  if (text.starts_with(no_break_space)) return no_break_space.size();
  return separators.find(text.front()) == std::string_view::npos ? 0 : 1;
}

}  // namespace

std::string_view take_line(std::string_view& text) {
  const auto ends_line = [](char letter) { return letter == '\n' || letter == '\r'; };
  const std::string_view line(text.begin(), std::ranges::find_if(text, ends_line));
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
  return line;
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

std::vector<WordLine> split_into_word_lines(std::string_view text,
                                            const std::filesystem::path& file) {
  text = start_of_text(text, file);
  std::vector<WordLine> lines;
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = take_line(text);
    auto words = words_of(line.substr(0, line.find('#')));
    if (!words.empty()) lines.push_back({number, std::move(words)});
  }
  return lines;
}

}  // namespace tessarun
