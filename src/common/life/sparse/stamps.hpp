// The sparse engines give out their cells as stamps, which these turn into all other forms.
#pragma once

#include "common/life/pieces.hpp"

namespace tessarun::life {

/// A few rows of up to 32 cells. Cell x + i is bit i.
struct Stamp {
  Coord x = 0;
  Coord y = 0;
  std::span<const std::uint32_t> rows;

  [[nodiscard]] int population() const;
  [[nodiscard]] Box live() const;
};

using StampSink = std::function<void(const Stamp&)>;

/// The bits of a word of 32 that lie in `range`.
[[nodiscard]] constexpr std::uint32_t mask_of(Range range) {
  const Range inside = range.within({0, 32});
  return inside.empty() ? 0 : ~std::uint32_t{0} >> (32 - inside.size()) << inside.begin;
}

/// Calls its argument on stamps in reading order: bands of equal height from the top, each from
/// the left.
using Stamps = std::function<void(const StampSink&)>;

/// The cells within `box`, in reading order. `left` is as in Grid.
void for_each_piece(const Stamps& stamps, Coord left, const Box& box,
                    const std::function<void(const RowPiece&)>& visit);

/// As in CellSummary.
[[nodiscard]] std::uint64_t checksum_of(const Stamps& stamps, Coord left);

/// The 32 cells of a piece from column `x`, which may lie before it.
[[nodiscard]] std::uint32_t cells_from(const RowPiece& piece, Coord x);

}  // namespace tessarun::life
