#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "common/life/macrocell.hpp"

namespace tessarun::life {

inline constexpr std::uint64_t last_generation = 1'000'000'000'000'000'000;

/// In an RLE.
inline constexpr Coord longest_run = 1'000'000'000'000;

/// Marks a file whose :P grid stands for a frozen border.
inline constexpr std::string_view frozen_border_comment = "#C boundary = frozen";
/// Marks a file that holds the true cells of a B0 rule, and not those that Golly would keep.
inline constexpr std::string_view literal_b0_comment = "#C B0 = literal";

/// Those of the two that apply, as lines.
[[nodiscard]] std::string comments_beyond_golly(const Grid& grid, bool is_b0_literal);

/// What a pattern file says, apart from its cells. Coordinates are the file's own.
struct Pattern {
  std::string rule = "B3/S23";  ///< As written, with any grid.
  bool is_frozen = false;       ///< The :P grid stands for a frozen border.
  bool is_b0_literal = false;
  std::uint64_t generation = 0;
  Box live;
  double population = 0;
  double patches = 0;             ///< Squares of 32 cells a side that it needs at least.
  std::optional<Macrocell> tree;  ///< Of a macrocell file.
  std::optional<Box> declared;    ///< An RLE header's size.
  /// Where the file's (0, 0) belongs, if it says.
  std::optional<std::pair<Coord, Coord>> origin;
  bool has_late_cxrle = false;   ///< One that was passed over, as Golly does after a comment.
  bool seems_cut_short = false;  ///< An RLE without its !, and with fewer rows than it declares.
  std::uint32_t text_checksum = 0;

  /// Of an RLE.
  void note_end(Coord rows_ended, bool is_closed) {
    seems_cut_short = !is_closed && rows_ended + 1 < declared.value_or(Box{}).y.end;
  }
};

/// Reads any format of docs/life.md, whatever the file's name, and throws InputError for a mistake.
/// `sink` gets the runs of live cells, in no order, unless they are in Pattern::tree.
[[nodiscard]] Pattern read_pattern(const std::filesystem::path& path, const RunSink& sink = {},
                                   bool takes_late_cxrle = false);

/// What to add to the pattern's coordinates to put it on `grid` as Golly does. It may not fit.
[[nodiscard]] std::pair<Coord, Coord> placement_of(const Pattern& pattern, const Grid& grid);

}  // namespace tessarun::life
