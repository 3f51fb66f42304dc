#pragma once

#include <optional>
#include <string>

#include "common/life/pieces.hpp"
#include "common/life/rule.hpp"

namespace tessarun::life {

/// What comes before the cells of `box`, so that Golly continues at the same position and
/// generation.
[[nodiscard]] std::string rle_head(const Rule& rule, const Grid& grid, const Box& box,
                                   std::uint64_t generation, bool is_b0_literal);

/// Encodes a band of rows as whole lines, so that the texts of consecutive bands can be joined.
class RleWriter {
 public:
  /// The band's top left corner.
  RleWriter(Coord left, Coord top) : left_(left), x_(left), y_(top) {}

  /// Pieces must come in reading order.
  void add(const RowPiece& piece);

  /// Moves on to the top of the next band, or without one ends the pattern.
  [[nodiscard]] std::string finish(std::optional<Coord> next_top) &&;

 private:
  void put(Coord count, char tag);

  Coord left_;
  Coord x_;
  Coord y_;
  std::string text_;
  std::size_t line_length_ = 0;
};

}  // namespace tessarun::life
