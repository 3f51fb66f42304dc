#pragma once

#include <cstdint>
#include <vector>

#include "common/puzzle/puzzle.hpp"

namespace tessarun::puzzle {

using Order = std::vector<std::uint8_t>;

/// The first `rows` rows one by one, then the rest of the board column by column.
[[nodiscard]] Order rows_then_columns(Size size, int rows);

/// The first `columns` columns one by one, then the rest of the board row by row.
[[nodiscard]] Order columns_then_rows(Size size, int columns);

/// Line by line, with the lines along the shorter side.
[[nodiscard]] Order short_side_scan(Size size);

/// The few orders worth sampling on a board of `size`, judged by a model in which colours match
/// independently. The model is free of noise but blind to particular pieces. Best first.
[[nodiscard]] std::vector<Order> promising_orders(const Puzzle& puzzle, Size size);

}  // namespace tessarun::puzzle
