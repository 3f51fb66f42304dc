#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace tessarun {

struct TextLine {
  std::size_t number = 0;  ///< From 1.
  std::string_view text;
};

/// The lines of a table, with any line ending, and without a byte-order mark or Excel's `sep=`.
/// Throws InputError, naming `file`, if it is not text or holds a spreadsheet's error.
[[nodiscard]] std::vector<TextLine> data_lines(std::string_view text,
                                               const std::filesystem::path& file);

struct WordLine {
  std::size_t number = 0;  ///< From 1.
  std::vector<std::string_view> words;
};

/// Splits a table of numbers as people type or export it, leaving out the lines without words.
///
/// Spaces, tabs, commas, semicolons and double quotes part words; `#` starts a comment.
/// The words point into `text`. Throws as data_lines() does.
[[nodiscard]] std::vector<WordLine> split_into_word_lines(std::string_view text,
                                                          const std::filesystem::path& file);

}  // namespace tessarun
