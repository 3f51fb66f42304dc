#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "common/puzzle/puzzle.hpp"

namespace tessarun::puzzle {

inline constexpr std::size_t max_piece_file_bytes = std::size_t{1} << 20;

/// Reads the format of docs/puzzle.md. `size` is the user's --size; `name` is for messages.
/// Throws InputError unless the pieces are the right ones for a board within the limits.
[[nodiscard]] Puzzle parse_pieces(std::string_view text, const std::filesystem::path& name,
                                  std::optional<Size> size = std::nullopt,
                                  const EdgeOrder& order = clockwise_from_north);

[[nodiscard]] Puzzle read_piece_file(const std::filesystem::path& path,
                                     std::optional<Size> size = std::nullopt,
                                     const EdgeOrder& order = clockwise_from_north);

/// Why the puzzle has no solution, where counting its colours shows that.
[[nodiscard]] std::optional<std::string> evident_obstacle(const Puzzle& puzzle);

}  // namespace tessarun::puzzle
