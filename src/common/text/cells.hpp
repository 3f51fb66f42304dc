#pragma once

// The syntax of a Table: records, their cells, and quotes as in RFC 4180.

#include <string_view>
#include <vector>

namespace tessarun {

/// As a delimiter, any run of blanks.
inline constexpr char any_blanks = ' ';

struct Record {
  std::size_t line = 0;   ///< Where it starts, from 1.
  std::string_view text;  ///< Several lines, if a quoted cell has line breaks.

  /// What follows a `#` at its start. Empty if there is none.
  [[nodiscard]] std::string_view after_hash() const;
};

/// Leaves out empty lines and Excel's `sep=`.
[[nodiscard]] std::vector<Record> records_of(std::string_view text);

/// The position of the first of `wanted` outside quotes, or else the size.
[[nodiscard]] std::size_t find_unquoted(std::string_view text, std::string_view wanted);

[[nodiscard]] inline std::string_view without_comment(std::string_view text) {
  return text.substr(0, find_unquoted(text, "#"));
}

/// Without their quotes and padding. Empty cells keep their places, except at the end.
[[nodiscard]] std::vector<std::string_view> cells_of(std::string_view text, char delimiter);

}  // namespace tessarun
