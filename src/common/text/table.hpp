#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "common/io/bytes.hpp"

namespace tessarun {

/// A file of rows as people type or export it, with columns that a heading may name.
///
/// Semicolons, commas, tabs or blanks part the cells, which may be quoted; `#` starts a comment.
/// Empty cells keep their places, and columns with unknown names are passed over. Everything here
/// throws InputError.
class Table {
 public:
  /// A column's own name, then others that a heading may give it, in lower-case letters only.
  using Names = std::vector<std::string_view>;

  struct Row {
    std::size_t line = 0;
    std::vector<std::string_view> cells;  ///< Without the empty ones at the end.
  };

  /// Without a heading, the columns are the `known` ones in order.
  Table(std::filesystem::path path, std::size_t max_bytes, std::vector<Names> known);
  Table(const Table&) = delete;  // The rows point into the text.
  Table& operator=(const Table&) = delete;
  ~Table() = default;

  [[nodiscard]] const std::vector<Row>& rows() const { return rows_; }

  /// Replaces that order. A heading overrules it.
  void assume_columns(std::vector<std::string> names);

  /// Empty if the cell is, or if there is no such column.
  [[nodiscard]] std::string_view text(const Row& row, std::string_view column) const;
  [[nodiscard]] double number(const Row& row, std::string_view column) const;

  [[noreturn]] void refuse(const Row& row, const std::string& cause) const;

 private:
  void take_heading(const Row& row);
  [[nodiscard]] std::string known_names() const;

  std::filesystem::path path_;
  Bytes text_;
  std::vector<Names> known_;
  Row heading_;
  std::vector<std::string> columns_;
  std::vector<Row> rows_;
};

}  // namespace tessarun
