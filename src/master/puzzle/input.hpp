#pragma once

#include "common/puzzle/boards/board_file.hpp"
#include "common/puzzle/hints.hpp"
#include "common/puzzle/plan.hpp"
#include "master/app/driver.hpp"
#include "master/resume/identity.hpp"

namespace tessarun::master {

/// The pieces and the hints, from the flags that the puzzle commands share.
class PuzzleInput {
 public:
  /// The piece file is the first argument, unless it is given a flag's name here.
  [[nodiscard]] Options declare(const std::string& file_flag = "");

  [[nodiscard]] bool is_given() const { return !file_.empty(); }

  /// Throws InputError.
  void read();

  [[nodiscard]] Identity identity() const;

  [[nodiscard]] puzzle::PieceList piece_list() const {
    return {is_given() ? &puzzle : nullptr, edge_order_.has_value()};
  }

  puzzle::Puzzle puzzle;
  puzzle::Hints hints;

 private:
  std::filesystem::path file_;
  std::optional<puzzle::Size> size_;
  std::optional<puzzle::EdgeOrder> edge_order_;
  std::filesystem::path hints_file_;
  bool mandatory_only_ = false;
};

[[nodiscard]] Option board_size_option(std::function<void(puzzle::Size)> set, int longest_side,
                                       std::string help);
[[nodiscard]] Option puzzle_kernel_option(puzzle::Method& method);

/// Adds a board to the result and the table, and its viewer link to the result and the summary.
void report_board(const puzzle::Board& board, Outcome& outcome);

/// As SVG, if `path` was given.
void write_picture(const std::filesystem::path& path, const puzzle::Board& board, Outcome& outcome);

}  // namespace tessarun::master
