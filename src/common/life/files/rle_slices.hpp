// Lets several ranks read one RLE file. Its text is cut just after a $, where a row starts, so each
// slice can be decoded alone, and the rows of those before it then say where it belongs.
#pragma once

#include <vector>

#include "common/life/files/pattern_file.hpp"
#include "common/store/crc.hpp"

namespace tessarun::life {

struct RleSlice {
  Range bytes;
  Crc crc;
  /// False if it has a mistake, a comment or too many cells. Only a reading of the whole will do
  /// then.
  bool is_plain = false;
  bool is_closed = false;
  Coord rows_ended = 0;
  Box live;       ///< Until they are joined, with its first row as row 0.
  Coord top = 0;  ///< Once they are joined.

  void serialize(auto& archive, unsigned /*version*/) {
    archive& bytes& crc& is_plain& is_closed& rows_ended& live& top;
  }
};

struct RleHead {
  Pattern pattern;  ///< With no cells yet.
  Range body;       ///< In bytes.
};

/// Nothing unless it is an RLE file that is not gzipped. Throws InputError.
[[nodiscard]] std::optional<RleHead> read_rle_head(const std::filesystem::path& path);

/// The slice that starts within the `cut`, and runs to where the next one starts. It may be empty.
/// Throws InputError only if the file cannot be read.
[[nodiscard]] RleSlice scan_slice(const std::filesystem::path& path, Range body, Range cut);

/// What read_pattern() gives, from all the slices in their order, or nothing if one is not plain.
/// Places them, and drops those without cells.
[[nodiscard]] std::optional<Pattern> join_slices(const std::filesystem::path& path,
                                                 const RleHead& head,
                                                 std::vector<RleSlice>& slices);

/// For one that has been joined. Throws std::runtime_error if the file has changed.
void read_slice(const std::filesystem::path& path, const RleSlice& slice, const RunSink& sink);

}  // namespace tessarun::life
