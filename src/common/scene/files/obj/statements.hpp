#pragma once

// The syntax that OBJ and MTL share.

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tessarun::scene {

struct Statement {
  std::size_t line = 0;  ///< Where it starts, from 1.
  std::string keyword;   ///< In lower case.
  std::string rest;

  /// Up to any `#`.
  [[nodiscard]] std::vector<std::string_view> words() const;

  /// All the rest. It may hold spaces and `#`, so only a `#` that stands alone starts a comment.
  [[nodiscard]] std::string name() const;
};

/// Joins continued lines, and skips comments and blank lines. Any line ending will do.
class StatementReader {
 public:
  /// `text` must outlive the reader. Throws InputError if it is not text.
  StatementReader(std::string_view text, std::filesystem::path file);

  /// False at the end. Throws InputError on a line that does not start with a keyword.
  [[nodiscard]] bool read(Statement& statement);

 private:
  std::string_view next_line();

  std::string_view text_;
  std::filesystem::path file_;
  std::size_t line_ = 0;
};

/// Throws InputError, naming the file and line, unless `word` is a finite number.
double require_number(std::string_view word, const std::filesystem::path& file, std::size_t line);

/// The file that `referrer` means by `name`, which may be quoted, a path from another computer, or
/// in another case. Nothing if there is none.
[[nodiscard]] std::optional<std::filesystem::path> find_named_file(
    std::string name, const std::filesystem::path& referrer);

}  // namespace tessarun::scene
