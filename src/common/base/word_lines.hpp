#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace tessarun {

struct WordLine {
  std::size_t number = 0;  ///< From 1.
  std::vector<std::string_view> words;
};

/// Splits a table of numbers as people type or export it, leaving out the lines without words.
///
/// Spaces, tabs, commas, semicolons and double quotes part words; `#` starts a comment; any line
/// ending and a UTF-8 byte-order mark will do. The words point into `text`. Throws InputError,
/// naming `file`, if it is not text.
[[nodiscard]] std::vector<WordLine> split_into_word_lines(std::string_view text,
                                                          const std::filesystem::path& file);

}  // namespace tessarun
