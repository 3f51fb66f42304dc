#pragma once

#include <string>
#include <string_view>

#include "common/puzzle/boards/board.hpp"

namespace tessarun::puzzle {

/// Whether `text` holds a link to a board in Jef Bucas's viewer, at e2.bucas.name.
[[nodiscard]] bool is_link(std::string_view text);

/// In the colour numbers of `puzzle`, or in the viewer's default ones if that is null. Throws
/// InputError, with `name`.
[[nodiscard]] Board board_of_link(std::string_view link, const std::string& name,
                                  const Puzzle* puzzle);

}  // namespace tessarun::puzzle
