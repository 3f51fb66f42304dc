#pragma once

#include <optional>

#include "common/puzzle/boards/board.hpp"
#include "common/text/json.hpp"

namespace tessarun::puzzle {

/// A line of JSON, with its newline: rows of [piece, north, east, south, west], null for a gap.
[[nodiscard]] std::string json_line(const Board& board);

/// The same as a value.
[[nodiscard]] Json json_of(const Board& board);

/// An SVG drawing in which every side shows its colour's number, and every piece its own.
/// Mismatches have a red bar.
[[nodiscard]] std::string svg_picture(const Board& board);

/// For a terminal: pieces in brackets, with the colours between them, and 3!5 for a mismatch.
[[nodiscard]] std::vector<std::string> text_picture(const Board& board);

/// For the viewer at e2.bucas.name. Nothing if a colour is past the 25 that its letters can name.
[[nodiscard]] std::optional<std::string> viewer_link(const Board& board);

}  // namespace tessarun::puzzle
