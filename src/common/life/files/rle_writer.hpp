#pragma once

#include <string>

#include "common/io/files.hpp"
#include "common/life/pieces.hpp"
#include "common/life/rule.hpp"

namespace tessarun::life {

/// Streams a board to an RLE file from which Golly continues, at the same position and generation.
class RleWriter {
 public:
  /// `live` holds all the cells. A bounded axis is written whole.
  RleWriter(const std::filesystem::path& path, Rule rule, const Grid& grid, const Box& live,
            std::uint64_t generation);

  /// Pieces must come in reading order.
  void add(const RowPiece& piece);
  void commit();

 private:
  void put(Coord count, char tag);

  OutputFile file_;
  Box box_;
  Coord x_;
  Coord y_;
  std::string text_;
  std::size_t line_length_ = 0;
};

}  // namespace tessarun::life
