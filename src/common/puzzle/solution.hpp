#pragma once

#include <compare>
#include <string>

#include "common/io/bytes.hpp"
#include "common/puzzle/boards/board.hpp"

namespace tessarun::puzzle {

/// A filled board. Solutions are ordered by their pieces read row by row, then by their colours.
class Solution {
 public:
  Solution() = default;
  explicit Solution(int cells) : bytes_(static_cast<std::size_t>(cells) * bytes_per_cell, '\0') {}

  [[nodiscard]] int cells() const { return static_cast<int>(bytes_.size()) / bytes_per_cell; }
  [[nodiscard]] int piece(int cell) const { return byte(cell); }

  [[nodiscard]] Sides sides(int cell, Size size) const {
    const bool in_last_column = cell % size.width == size.width - 1;
    const int below = cell + size.width;
    return {byte(cells() + cell), in_last_column ? rim : byte(2 * cells() + cell + 1),
            below < cells() ? byte(cells() + below) : rim, byte(2 * cells() + cell)};
  }

  [[nodiscard]] Board board(Size size) const {
    Board result{size};
    result.tiles.reserve(cells());
    for (int cell = 0; cell < cells(); ++cell)
      result.tiles.push_back({piece(cell) + 1, sides(cell, size)});
    return result;
  }

  void set_piece(int cell, int piece) { bytes_[cell] = static_cast<char>(piece); }

  void set(int cell, int piece, const Sides& sides) {
    set_piece(cell, piece);
    bytes_[cells() + cell] = static_cast<char>(sides[north]);
    bytes_[2 * cells() + cell] = static_cast<char>(sides[west]);
  }

  auto operator<=>(const Solution&) const = default;

  void serialize(auto& archive, unsigned /*version*/) { archive& bytes_; }

 private:
  template <class>
  friend struct tessarun::StoredLayout;

  static constexpr int bytes_per_cell = 3;

  [[nodiscard]] std::uint8_t byte(int index) const {
    return static_cast<std::uint8_t>(bytes_[index]);
  }

  /// All the pieces, all the north colours, all the west colours: one allocation, in sorting order.
  std::string bytes_;
};

}  // namespace tessarun::puzzle
