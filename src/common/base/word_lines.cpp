#include "common/base/word_lines.hpp"

#include <algorithm>

#include "common/base/text.hpp"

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

}  // namespace

std::vector<WordLine> split_into_word_lines(std::string_view text,
                                            const std::filesystem::path& file) {
  text = start_of_text(text, file);
  std::vector<WordLine> lines;
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    auto words = words_of(line.substr(0, line.find('#')));
    if (!words.empty()) lines.push_back({number, std::move(words)});
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
  }
  return lines;
}

}  // namespace tessarun
