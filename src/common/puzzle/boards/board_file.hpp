#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "common/puzzle/boards/board.hpp"

namespace tessarun::puzzle {

/// What one of Brendan Owen's solution files, which has no colours, is read with.
struct PieceList {
  const Puzzle* puzzle = nullptr;
  /// Whether the user has named the order of the piece file's columns. If not, it is Owen's.
  bool has_edge_order = false;
};

/// Calls `visit` with each board of `source`, until it returns false. The source is a viewer link,
/// or a file of links, of tessarun's JSON lines, or in Owen's form. Throws InputError.
void read_boards(const std::filesystem::path& source, PieceList pieces,
                 const std::function<bool(Board)>& visit);

/// Whether `text` holds a link to a board in Jef Bucas's viewer, at e2.bucas.name.
[[nodiscard]] bool is_link(std::string_view text);

/// In the colour numbers of `puzzle`, or in the viewer's default ones if that is null. Throws
/// InputError, with `name`.
[[nodiscard]] Board board_of_link(std::string_view link, const std::string& name,
                                  const Puzzle* puzzle);

}  // namespace tessarun::puzzle
