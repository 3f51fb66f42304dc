#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/io/bytes.hpp"
#include "common/text/cells.hpp"
#include "common/text/word_lines.hpp"

namespace tessarun {

/// A file of rows as people type or export it, with columns that a heading may name. The forms that
/// it takes are in docs/limits.md. Everything here throws InputError.
class Table {
 public:
  /// A column's own name, then others that a heading may give it, in lower-case letters only.
  using Names = std::vector<std::string_view>;

  struct Row {
    std::size_t line = 0;
    std::vector<std::string_view> cells;  ///< Without the empty ones at the end.
  };

  /// Without a heading, the columns are the `known` ones in order. `path` is for messages.
  Table(Bytes text, std::filesystem::path path, std::vector<Names> known);
  Table(const Table&) = delete;  // The rows point into the text.
  Table& operator=(const Table&) = delete;
  ~Table() = default;

  [[nodiscard]] const std::vector<Row>& rows() const { return rows_; }

  /// For tables of whole numbers, where any mixture of delimiters is safe. Under a heading that has
  /// known columns, a row gives just those, in the file's order.
  [[nodiscard]] std::vector<WordLine> word_lines() const;

  /// The known columns that the heading names, in its order.
  [[nodiscard]] std::vector<std::string_view> named_columns() const;

  /// The heading's other columns, which are passed over.
  [[nodiscard]] std::vector<std::string> unknown_columns() const;

  /// Replaces the order of the known columns. A heading overrules it.
  void assume_columns(const Names& names);

  /// Refuses a table that gives one of `columns` another unit than this, such as "mm" or "s".
  void require_unit(std::string_view unit, const Names& columns) const;

  /// Empty if the cell is, or if there is no such column.
  [[nodiscard]] std::string_view text(const Row& row, std::string_view column) const;
  [[nodiscard]] double number(const Row& row, std::string_view column) const;

  [[noreturn]] void refuse(const Row& row, const std::string& cause) const;

 private:
  struct Column {
    std::string_view name;  ///< The own name of a known one, or else the heading's text.
    bool is_known = false;
    std::string_view unit;
  };

  struct Heading {
    std::size_t line = 0;  ///< 0 if the file has none.
    char delimiter = any_blanks;
    std::vector<Column> columns;

    [[nodiscard]] std::size_t known_count() const;
  };

  [[nodiscard]] Column column_named(std::string_view cell) const;
  [[nodiscard]] Heading as_heading(const Record& record) const;
  void find_heading(std::span<const Record> records);
  [[nodiscard]] char delimiter_of(std::string_view text) const;
  [[nodiscard]] Row row_of(const Record& record) const;
  void add(Row row, char delimiter);
  [[noreturn]] void refuse_shape(const Row& row, std::string_view column) const;
  [[nodiscard]] bool is_known(std::size_t index) const;
  [[nodiscard]] std::size_t index_of(std::string_view column) const;

  Bytes text_;
  std::filesystem::path path_;
  std::vector<Names> known_;
  Heading heading_;
  std::vector<Row> rows_;
  Row unit_of_all_{};  ///< Where a unit of length is given apart from any one column.
  bool has_decimal_commas_ = false;
};

}  // namespace tessarun
