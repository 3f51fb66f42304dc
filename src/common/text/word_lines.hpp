#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace tessarun {

/// Removes the first line from `text`, and returns it without its LF, CR or CRLF.
std::string_view take_line(std::string_view& text);

/// Blanks, commas, semicolons and double quotes part words.
[[nodiscard]] std::vector<std::string_view> words_of(std::string_view line);

struct WordLine {
  std::size_t number = 0;  ///< From 1.
  std::vector<std::string_view> words;
};

/// Leaves out `#` comments, and lines without words. The words point into `text`. Throws
/// InputError, naming `file`, if it is not text.
[[nodiscard]] std::vector<WordLine> split_into_word_lines(std::string_view text,
                                                          const std::filesystem::path& file);

}  // namespace tessarun
