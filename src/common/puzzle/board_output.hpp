#pragma once

#include <string>

#include "common/puzzle/solution.hpp"

namespace tessarun::puzzle {

/// One line of JSON, with its newline: rows of [piece, north, east, south, west], pieces from 1.
[[nodiscard]] std::string json_line(const Solution& solution, Size size);

/// An SVG drawing in which every side shows its colour's number, and every piece its own.
[[nodiscard]] std::string svg_picture(const Solution& solution, Size size);

}  // namespace tessarun::puzzle
